import type { Inventory } from "../../../inventory/inventory.ts";
import { configFile } from "../../../state/places.ts";
import { amplihackFiles } from "../../amplihack/amplihack.ts";
import type { Check } from "../check.ts";

const NOT_FOUND = "amplihack hooks not found in settings.json " +
  "(checked global ~/.claude/settings.json and project-local .claude/settings.json)";

function isInstalled(inventory: Inventory): boolean {
  return [...amplihackFiles(inventory, "user"), ...amplihackFiles(inventory, "project")]
    .some(({ entries }) => entries.length > 0);
}

export const hooksInstalled: Check = {
  id: "hooks-installed",
  run: ({ inventory }) =>
    isInstalled(inventory) ? [] : [{
      severity: "error",
      message: NOT_FOUND,
      remedy: "Run `amplihack install`. If you do not use amplihack, turn this check off: " +
        `put {"skip": ["hooks-installed"]} in ${configFile(inventory.session)}`,
    }],
};
