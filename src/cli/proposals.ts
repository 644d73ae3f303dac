import { fit } from "../text/layout.ts";
import { EVENTS } from "../client/events.ts";
import { perform } from "../change/operation.ts";
import { CHECKS } from "../features/doctor.ts";
import { list } from "../features/list/list.ts";
import { machineFor } from "./common.ts";
import { actionLabel } from "./hook_lines.ts";

/** The values that the shell's tab key offers. A hint may follow a value, after a tab. */
export const PROPOSALS = {
  events: () => [...EVENTS.keys()],
  checks: () => CHECKS.map(({ id }) => id),
  async ids() {
    const { hooks } = await perform(await machineFor({}), list, {});
    return [
      ...new Set(
        hooks.map((hook) => `${hook.id}\t${fit(`${hook.event} ${actionLabel(hook)}`, 60)}`),
      ),
    ];
  },
};
