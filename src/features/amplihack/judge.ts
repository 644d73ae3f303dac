import { userFile } from "../../client/session.ts";
import type { Machine } from "../../inventory/machine.ts";
import type { Settings } from "../../inventory/model.ts";
import { resolveHooks } from "../../inventory/resolve.ts";
import { actionDigest } from "../../change/entries.ts";
import { amplihackFiles } from "./amplihack.ts";
import { askOtherFolders, spareOtherFolders } from "./other_folders.ts";
import { judgeFor, type Judgement, keep } from "./rulings.ts";

export interface JudgeOptions {
  ignoreOtherFolders?: boolean;
  /** The hooks that `undo` brought back, which stay. */
  restored?: ReadonlyMap<string, true>;
  /** Looks at no more folders once every hook is known to stay. */
  stopsEarly?: boolean;
}

/** Decides, for each amplihack hook in the global file, whether it can go. Nothing is written. */
export async function judgeGlobalHooks(
  machine: Machine,
  settings: Settings,
  { ignoreOtherFolders, restored, stopsEarly }: JudgeOptions,
): Promise<Judgement> {
  const file = userFile(settings.session);
  const judgement: Judgement = {
    file,
    rulings: [],
    dependants: [],
    covered: [],
    unreadRecords: [],
  };
  const hooks = resolveHooks(settings, amplihackFiles(settings, "user"));
  if (hooks.length === 0) return judgement;
  const judge = judgeFor(settings);
  for (const hook of hooks) {
    const decision = await judge(hook);
    const isRestored = restored?.size && restored.has(actionDigest(hook));
    const kept = isRestored && keep("restored", "you brought it back with undo");
    judgement.rulings.push({ ...kept || decision, hook, runsTwice: decision.runsTwice });
  }
  const redundant = judgement.rulings.filter(({ action }) => action === "remove");
  if (redundant.length === 0) return judgement;
  await askOtherFolders(
    machine,
    settings,
    judgement,
    redundant.map(({ hook }) => hook),
    stopsEarly,
  );
  return ignoreOtherFolders ? judgement : { ...judgement, rulings: spareOtherFolders(judgement) };
}
