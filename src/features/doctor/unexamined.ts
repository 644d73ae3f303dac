import { isUnexamined } from "../../inventory/conducts.ts";
import { type Hook, isLive } from "../../inventory/model.ts";
import { ownProgram } from "../../inventory/own_hook.ts";
import type { Examination } from "../check.ts";

/** The running hooks on which doctor's silence says little, since it could not read all that they run. */
export function unexaminedHooks({ hooks, inventory, analyse }: Examination): Hook[] {
  return hooks.filter((hook) =>
    isLive(hook) && isUnexamined(inventory, hook) && !ownProgram(hook, analyse, inventory.session)
  );
}
