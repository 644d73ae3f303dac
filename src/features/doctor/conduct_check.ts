import type { Conduct, Guarded, Spot } from "../../shell/conduct/model.ts";
import { conductOfHook } from "../../inventory/conducts.ts";
import type { Hook } from "../../inventory/model.ts";
import {
  type About,
  type Check,
  type Examination,
  fieldPlace,
  type Finding,
  hookCheck,
} from "../check.ts";

/** A finding somewhere in a hook's command or scripts. */
export type CodeFinding = Finding & { spot?: Spot };

export type ConductJudge = (
  conduct: Conduct,
  hook: Hook,
  examination: Examination,
) => CodeFinding | false | undefined;

/** Judges what a hook's code does. The finding points into the script, if it lies in one. */
export function judgeConduct(hook: Hook, examination: Examination, judge: ConductJudge) {
  const conduct = conductOfHook(examination.inventory, hook);
  const judged = conduct && judge(conduct, hook, examination);
  if (!judged) return undefined;
  const { spot, ...finding } = judged;
  return { at: spot?.code.placeAt(spot.offset) ?? fieldPlace(hook, "command"), ...finding };
}

/** A check of each hook's code. It stays quiet about code that cannot be read. */
export function conductCheck(about: About, judge: ConductJudge): Check {
  return hookCheck(about, (hook, examination) => judgeConduct(hook, examination, judge));
}

export function subjectAt({ code }: Spot): string {
  return code.file ? "The script" : "The command";
}

const ABOUT_THE_MACHINE =
  /(^|\s)-[defrsxL] |\b(uname|OSTYPE|which|type|hash)\b|command -[vV]|\b(ls|find|git ls-files) /;

/** Whether the code looks at the machine first, and so may know that this would not work. */
export function isAfterProbe({ guards }: Guarded): boolean {
  return guards.some(({ text, readsEnvironment }) =>
    readsEnvironment || ABOUT_THE_MACHINE.test(text)
  );
}

export function isInBranch({ guards }: Guarded): boolean {
  return guards.some(({ isEnclosing }) => isEnclosing);
}

/** Whether it may be meant for another event or client, in a script that serves several. */
export function mayBeForOthers({ guards }: Guarded): boolean {
  return guards.some(({ text, isEnclosing, readsEnvironment }) =>
    /event|hook_?(type|name)/i.test(text) || (isEnclosing && readsEnvironment)
  );
}
