import { shortHash } from "../../text/hash.ts";
import { counted } from "../../text/words.ts";
import type { Session } from "../../client/session.ts";
import { REMOVALS, RESTORED } from "../../state/cleanups.ts";
import { type Change, remember, removeHandlers } from "../../change/change.ts";
import { actionDigest } from "../../change/entries.ts";
import type { Judgement } from "./rulings.ts";

/** The changes that remove the redundant hooks. Undoing them marks each hook as one to keep. */
export function removalOf(session: Session, { file, rulings, covered }: Judgement): Change[] {
  const going = rulings.filter(({ action }) => action === "remove").map(({ hook }) => hook.entry);
  if (going.length === 0) return [];
  const hooks = [...new Set(going.map(actionDigest))];
  const removal = {
    time: session.host.now(),
    folder: session.cwd,
    hooks,
    others: covered.map(shortHash).join(" "),
  };
  return [
    ...removeHandlers(file, going),
    ...hooks.map((key) => remember(RESTORED, key, null, true)),
    remember(REMOVALS, `${removal.time} ${removal.folder}`, removal),
  ];
}

/** Whether keeping global hooks costs anything in this folder. */
export function runsTwiceSentence(count: number): string {
  return count === 0 ? "None runs twice here." : `${counted(count, "hook")} will run twice here.`;
}
