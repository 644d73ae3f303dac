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

/** Equal when a handler and its group have exactly the same fields. */
function exactKey({ group, handler }: Slot): string {
  return canonical([{ ...group, hooks: [] }, handler]);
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

  #keysOf(slot: Slot): string[] {
    return [actionKey(slot.handler), copiesKey(slot.group, copyKey(slot.handler)), exactKey(slot)];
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

  /** The handler with exactly the fields of `ref`, in a group with exactly those of its group. */
  exactly(ref: HandlerRef): Slot | undefined {
    return this.pick(this.#slots.get(exactKey(ref)) ?? new Map(), ref.index);
  }

  /** One of `slots` that `fits`. The one that stands at this place is tried first. */
  pick(
    slots: ReadonlyMap<JsonObject, Slot>,
    [group, index]: HandlerRef["index"],
    fits: (slot: Slot) => boolean = () => true,
  ): Slot | undefined {
    const inPlace = slots.get(asObject(valueAt(this.#groups, [group, "hooks", index])));
    if (inPlace && fits(inPlace)) return inPlace;
    for (const slot of slots.values()) if (fits(slot)) return slot;
    return undefined;
  }
}

export function slotsIn(group: JsonObject): Slot[] {
  return asList(group.hooks).filter(isObject).map((handler) => ({ group, handler }));
}
