import { Failure } from "../host/errors.ts";
import { isMissing } from "../host/files.ts";
import { canonical } from "../text/json.ts";
import type { Session } from "../client/session.ts";
import { memoryFile, readStore, type Store, storeFile, storeText } from "../state/store.ts";
import { STORES } from "../state/stores.ts";
import type { Change, Remember } from "./change.ts";

/** What a list of changes comes to in hookwarden's own stores. Nothing is written yet. */
export interface Remembered {
  /** The changes, each with what undoing it leaves. */
  made: Remember[];
  /** The new text of each file that differs. Null is no file. */
  files: Map<string, string | null>;
}

function storeNamed(name: string): Store {
  const store = STORES.find((known) => known.name === name);
  if (!store) throw new Failure("the change names a store that this hookwarden does not have");
  return store;
}

/** The first write splits the `memory.json` of format 1 into the stores, and removes it. */
function splitMemory(session: Session, files: Remembered["files"]): void {
  const { host } = session;
  if (files.size === 0 || isMissing(host, memoryFile(session))) return;
  for (const store of STORES.filter(({ fromMemory }) => fromMemory)) {
    const path = storeFile(session, store);
    if (files.has(path) || !isMissing(host, path)) continue;
    files.set(path, storeText(store, readStore(session, store)));
  }
  files.set(memoryFile(session), null);
}

export function stageRemembering(session: Session, changes: readonly Change[]): Remembered {
  const remembered: Remembered = { made: [], files: new Map() };
  const remembers = changes.filter((change) => change.kind === "remember");
  for (const [name, members] of Map.groupBy(remembers, ({ store }) => store)) {
    const store = storeNamed(name);
    const entries = new Map(readStore(session, store));
    let isChanged = false;
    for (const change of members) {
      const { key, value } = change;
      const old = entries.get(key) ?? null;
      remembered.made.push({
        ...change,
        undone: change.undone === undefined ? old : change.undone,
      });
      if (canonical(old) === canonical(value)) continue;
      isChanged = true;
      entries.delete(key);
      if (value !== null) entries.set(key, value);
    }
    if (isChanged) remembered.files.set(storeFile(session, store), storeText(store, entries));
  }
  splitMemory(session, remembered.files);
  return remembered;
}
