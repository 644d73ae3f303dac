import { Failure } from "../host/errors.ts";
import type { ListRequest } from "../inventory/occurrence.ts";
import type { ListReport } from "../inventory/report.ts";
import { list } from "../features/list/list.ts";
import { clientFlagsOf, type GivenClientFlags } from "./client_flags.ts";
import { type CommonFlags, EXIT, present } from "./common.ts";
import { drawList } from "./list_view.ts";
import type { Screen } from "./screen.ts";

export type ListFlags = CommonFlags & ListRequest & GivenClientFlags;

export async function run(flags: ListFlags, id?: string): Promise<number> {
  const clientFlags = await clientFlagsOf(flags);
  if (id !== undefined) {
    return (await import("./hook_view.ts")).showHook({ ...flags, id }, clientFlags);
  }
  const draw = (screen: Screen, report: ListReport) => drawList(screen, report, flags);
  const { incomplete } = await present(list, flags, draw, clientFlags);
  if (incomplete) throw new Failure(`The list is incomplete: ${incomplete}`);
  return EXIT.fine;
}
