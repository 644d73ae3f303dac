import { shellOf, shellsOf } from "../../client/hook_shell.ts";
import type { GapCause } from "../../code/facts.ts";
import { conductOfHook } from "../../inventory/conducts.ts";
import { isLive } from "../../inventory/model.ts";
import { nameOf } from "../../inventory/names.ts";
import { ownProgram } from "../../inventory/own_hook.ts";
import { located } from "../../inventory/report.ts";
import { type Examination, fieldPlace } from "../check.ts";

/** Why doctor cannot tell what a hook prints and how it exits. */
export interface GapReport {
  /** The hook's id. */
  hook: string;
  /** With `verbose`: the hook's name, masked. */
  name?: string;
  /** The kind of cause. */
  cause: "unread" | "unparsed" | "chosen" | "handed-over" | "computed" | "too-long";
  /** The cause, in words. */
  message: string;
  /** The file in which doctor lost track. */
  file?: string;
  /** The line in that file. */
  line?: number;
}

const CAUSES: Readonly<Record<GapCause, string>> = {
  "unread": "It runs code that is missing, a binary, or in a language that doctor does not read.",
  "unparsed": "Its code does not parse.",
  "chosen": "It runs code that is chosen at run time.",
  "handed-over": "It leaves the answer to a program or package that doctor does not read.",
  "computed": "It works out its answer in a way that doctor does not follow.",
  "too-long": "Its code is past doctor's limits.",
};

/** The first gap of each running hook whose own decision could not be followed. */
export function gapReports({ subjects, inventory }: Examination, verbose?: boolean): GapReport[] {
  const shells = shellsOf(inventory);
  return subjects.flatMap((hook) => {
    if (!isLive(hook) || (hook.handler.type ?? "command") !== "command") return [];
    const conduct = conductOfHook(inventory, hook);
    const [gap] = conduct?.gaps ?? [];
    if ((conduct && !gap) || ownProgram(inventory, hook)) return [];
    const isReadable = /^(none|sh|git-bash)$/.test(shellOf(hook.handler, shells));
    const cause = gap?.cause ?? (isReadable ? "too-long" : "unread");
    return {
      hook: hook.id,
      name: verbose ? nameOf(hook.entry) : undefined,
      cause,
      message: CAUSES[cause],
      ...located(gap?.code.placeAt(gap.offset) ?? fieldPlace(hook, "command")),
    };
  });
}
