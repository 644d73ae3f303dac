import { child } from "../host/paths.ts";
import { asList, isObject } from "../text/json.ts";
import type { Session } from "../client/session.ts";
import { stateDir } from "./places.ts";
import { readStored } from "./stored.ts";

/** One cleanup that has not been undone. */
export interface Removal {
  change: number;
  time: number;
  /** The project whose hooks made the global ones redundant. */
  folder: string;
  /** The removed hooks, by `hookKey`. */
  hooks: string[];
}

/** A folder that the client has been started in, and the file that says so. */
export interface OpenedFolder {
  folder: string;
  evidence: string;
  evidenceSize: number;
}

/** A switched-off hook of a cached plugin, which the plugin's next version would bring back. */
export interface PluginSwitch {
  plugin: string;
  hook: string;
  /** The versions, by folder, that have been dealt with. */
  roots: string[];
  recordsFile: string;
}

/** What hookwarden carries from one session to the next. It is read at every session start. */
export interface Memory {
  /** The notices that are given once, by `toldKey`. */
  told: string[];
  /** The hooks that `undo` brought back, by `hookKey`. */
  restored: string[];
  removals: Removal[];
  /** The folder that was last found to rely on the global hooks. */
  dependant?: OpenedFolder;
  /** Fingerprints of the sessions for which `dependant` was the whole answer. */
  settled: string[];
  pluginSwitches: PluginSwitch[];
}

export const EMPTY_MEMORY: Memory = {
  told: [],
  restored: [],
  removals: [],
  settled: [],
  pluginSwitches: [],
};

export function memoryFile(session: Session): string {
  return child(stateDir(session), "memory.json");
}

export function toldKey(reason: string, folder: string): string {
  return `${reason} ${folder}`;
}

/** No schema library is loaded for this, so a damaged item is simply forgotten. */
function itemsWith<T>(list: unknown, texts: readonly string[], listName?: string): T[] {
  return asList(list).filter((item) =>
    isObject(item) && texts.every((key) => typeof item[key] === "string") &&
    (!listName || Array.isArray(item[listName]))
  ) as T[];
}

export function readMemory(session: Session): Memory {
  const stored = readStored(session.host, memoryFile(session));
  if (!stored) return EMPTY_MEMORY;
  const texts = (list: unknown) => asList(list).filter((item) => typeof item === "string");
  return {
    told: texts(stored.told),
    restored: texts(stored.restored),
    settled: texts(stored.settled),
    removals: itemsWith(stored.removals, ["folder"], "hooks"),
    dependant: itemsWith<OpenedFolder>([stored.dependant], ["folder", "evidence"])[0],
    pluginSwitches: itemsWith(stored.pluginSwitches, ["plugin", "hook", "recordsFile"], "roots"),
  };
}
