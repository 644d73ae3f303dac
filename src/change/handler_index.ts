import { asList, asObject, canonical, isObject, type JsonObject, valueAt } from "../text/json.ts";
import { actionKey, copyKey } from "../client/handlers.ts";
import type { HandlerRef } from "./change.ts";

/** A handler in a draft, with the group that holds it. */
export interface Slot {
  group: JsonObject;
  handler: JsonObject;
}

function copiesKey({ matcher }: JsonObject, key: string): string {
  return canonical([matcher, key]);
}

/** The handlers of one event in a draft, found by what they are. */
export class HandlerIndex {
  readonly #groups: readonly unknown[];
  readonly #slots = new Map<string, Map<JsonObject, Slot>>();

  constructor(groups: readonly unknown[]) {
    this.#groups = groups;
    for (const group of groups.filter(isObject)) {
      for (const slot of slotsIn(group)) this.add(slot);
    }
  }

  #keysOf({ group, handler }: Slot): string[] {
    return [actionKey(handler), copiesKey(group, copyKey(handler))];
  }

  add(slot: Slot): void {
    for (const key of this.#keysOf(slot)) {
      this.#slots.set(key, (this.#slots.get(key) ?? new Map()).set(slot.handler, slot));
    }
  }

  delete(slot: Slot): void {
    for (const key of this.#keysOf(slot)) this.#slots.get(key)?.delete(slot.handler);
  }

  /** The handlers with the same action, under any matcher. */
  sameAction({ handler }: Slot): ReadonlyMap<JsonObject, Slot> {
    return this.#slots.get(actionKey(handler)) ?? new Map();
  }

  /** The handlers with this `copyKey` under the matcher of `group`. */
  copies(group: JsonObject, key: string): ReadonlyMap<JsonObject, Slot> {
    return this.#slots.get(copiesKey(group, key)) ?? new Map();
  }

  /** A copy of the handler that `fits`. The one that stands where it stood is tried first. */
  find(ref: HandlerRef, fits: (slot: Slot) => boolean): Slot | undefined {
    const copies = this.copies(ref.group, copyKey(ref.handler));
    const [group, index] = ref.index;
    const inPlace = copies.get(asObject(valueAt(this.#groups, [group, "hooks", index])));
    if (inPlace && fits(inPlace)) return inPlace;
    for (const slot of copies.values()) if (fits(slot)) return slot;
    return undefined;
  }
}

export function slotsIn(group: JsonObject): Slot[] {
  return asList(group.hooks).filter(isObject).map((handler) => ({ group, handler }));
}

/** Whether a handler and its group have exactly the fields that `ref` gives them. */
export function isExactly(ref: HandlerRef, { group, handler }: Slot): boolean {
  return canonical([{ ...group, hooks: [] }, handler]) === canonical([ref.group, ref.handler]);
}
