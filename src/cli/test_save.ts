import { spellBlockMember } from "../text/yaml_spelling.ts";
import { saveCase, type SaveReport } from "../features/try/suite/save.ts";
import { clientFlagsOf } from "./client_flags.ts";
import { exitCode, present } from "./common.ts";
import type { Screen } from "./screen.ts";
import { drawTry, requestOf, type TryFlags } from "./try.ts";

function draw(screen: Screen, report: SaveReport): void {
  const { file, failures, change } = report;
  const suite = screen.paths(file);
  drawTry(screen, report);
  screen.gap();
  if (report.case) {
    screen.line(change ? `Added to ${suite}:` : `${suite} has this case already:`);
    for (const line of spellBlockMember(0, report.case, "\n").split("\n")) screen.line("  ", line);
  } else if (failures.length > 0) {
    screen.line(["red", `✗ Nothing was added to ${suite}`]);
    for (const failure of failures) screen.paragraph("  ", failure);
  } else screen.line(`Dry run: nothing was run, and nothing was added to ${suite}.`);
}

export async function run(flags: TryFlags, save: string, ids: string[]): Promise<number> {
  const request = { ...await requestOf(flags, ids), save };
  const { passed } = await present(saveCase, request, draw, await clientFlagsOf(flags));
  return exitCode(passed);
}
