import { EVENTS } from "../client/events.ts";
import { takeInventory } from "../inventory/inventory.ts";
import { CHECKS } from "../doctor/checks.ts";
import { sessionFor } from "./common.ts";

/** The values that the shell's tab key offers. */
export const PROPOSALS = {
  events: () => [...EVENTS.keys()],
  checks: () => CHECKS.map(({ id }) => id),
  async ids() {
    const { hooks } = await takeInventory(sessionFor({}));
    return [...new Set(hooks.map(({ id }) => id))];
  },
};
