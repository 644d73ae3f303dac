import { Failure, UsageError } from "../host/errors.ts";
import type { ListRequest } from "../inventory/occurrence.ts";
import type { ListReport } from "../inventory/report.ts";
import { list } from "../features/list/list.ts";
import { isFiltered, type ListView } from "../features/list/view.ts";
import { clientFlagsOf, type GivenClientFlags } from "./client_flags.ts";
import { type CommonFlags, EXIT, present } from "./common.ts";
import { drawList } from "./list_view.ts";
import type { Screen } from "./screen.ts";

export type ListFlags = CommonFlags & ListRequest & ListView & GivenClientFlags;

export async function run(flags: ListFlags, id?: string): Promise<number> {
  const clientFlags = await clientFlagsOf(flags);
  if (id !== undefined) {
    if (isFiltered(flags) || flags.by || flags.allFolders) {
      throw new UsageError(
        "An ID names one hook, so it goes with no filter, --by or --all-folders",
      );
    }
    return (await import("./hook_view.ts")).showHook({ ...flags, id }, clientFlags);
  }
  const draw = (screen: Screen, report: ListReport) => drawList(screen, report, flags);
  const { incomplete } = await present(list, flags, draw, clientFlags);
  if (incomplete) throw new Failure(`The list is incomplete: ${incomplete}`);
  return EXIT.fine;
}
