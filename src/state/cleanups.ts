import { asList, asObject } from "../text/json.ts";
import { keyStore, type Store } from "./store.ts";
import { hasFields } from "./stored.ts";

/** One cleanup that has not been undone. */
export interface Removal {
  time: number;
  /** The project whose hooks made the global ones redundant. */
  folder: string;
  /** The removed hooks, by `actionDigest`. */
  hooks: string[];
  /** The other folders that had copies, as the `shortHash` of each with a space between. */
  others?: string;
}

/** The key under which the memory of format 1 had the removal that this change made. */
export function removalKeyOf(change: unknown): string {
  return `change ${change}`;
}

export const REMOVALS: Store<Removal> = {
  name: "removals",
  version: 1,
  most: 20,
  holds: "which cleanups were made",
  isEntry: (value): value is Removal =>
    hasFields(value, { time: "number", folder: "string", hooks: "list" }),
  fromMemory: ({ removals }) =>
    asList(removals).map(asObject).map(({ change, ...removal }) => [removalKeyOf(change), removal]),
};

/** The hooks that `undo` brought back, which the session hook leaves alone. */
export const RESTORED = keyStore(
  { name: "restored", version: 1, most: 50_000, holds: "which hooks undo brought back" },
  "restored",
);
