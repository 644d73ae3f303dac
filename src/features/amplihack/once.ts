import type { Session } from "../../client/session.ts";
import { updateMemory, withLock } from "../../state/locked.ts";
import { type Memory, toldKey } from "../../state/memory.ts";

/**
 * Returns those of `lines`, by reason, that were not yet said in this folder, and remembers them.
 * Where nothing can be remembered, repeating a line is better than never saying it.
 */
export async function sayOnce(
  session: Session,
  lines: ReadonlyMap<string, string>,
  alsoRemember: (memory: Memory) => Partial<Memory> = () => ({}),
): Promise<string[]> {
  const keyOf = ([reason]: readonly [string, string]) => toldKey(reason, session.cwd);
  let fresh = [...lines];
  await withLock(session, () =>
    updateMemory(session, (memory) => {
      fresh = fresh.filter((line) => !memory.told.includes(keyOf(line)));
      return { ...alsoRemember(memory), told: [...memory.told, ...fresh.map(keyOf)] };
    })).catch(() => {});
  return fresh.map(([, line]) => line);
}
