import { EVENTS } from "../client/events.ts";
import { fit } from "../text/layout.ts";
import { takeInventory } from "../inventory/inventory.ts";
import { CHECKS } from "../features/doctor/checks.ts";
import { sessionFor } from "./common.ts";
import { actionLabel } from "./hook_lines.ts";

/** The values that the shell's tab key offers. A hint may follow a value, after a tab. */
export const PROPOSALS = {
  events: () => [...EVENTS.keys()],
  checks: () => CHECKS.map(({ id }) => id),
  async ids() {
    const { hooks } = await takeInventory(sessionFor({}));
    return [
      ...new Set(
        hooks.map((hook) => `${hook.id}\t${fit(`${hook.event} ${actionLabel(hook)}`, 60)}`),
      ),
    ];
  },
};
