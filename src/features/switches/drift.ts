import type { Session } from "../../client/session.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { hasDrifted, type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import { remember } from "../../change/change.ts";
import type { Plan } from "../../change/operation.ts";
import { announce, announceFailure, type Announcement } from "../step.ts";
import { switchChanges } from "./switch.ts";

/** Switches off again the hooks that a plugin's new version has brought back. */
export async function switchOffAgain(
  session: Session,
  switches: ReadonlyMap<string, PluginSwitch>,
): Promise<Plan<Announcement>> {
  const inventory = await takeInventory(session);
  const drifted = inventory.hooks.filter((hook) =>
    hook.set.standing !== "managed" && hasDrifted(hook, switches)
  );
  const ids = new Set(drifted.map(({ id }) => id));
  // A version that no longer has the hook is dealt with too, so later sessions skip all this.
  const seen = [...switches].flatMap(([id, entry]) => {
    const plugin = inventory.plugins.find(({ id, off }) => id === entry.plugin && !off);
    return plugin && !ids.has(id) && !entry.roots.includes(plugin.root)
      ? remember(SWITCHES, id, { ...entry, roots: [...entry.roots, plugin.root] })
      : [];
  });
  const news = `A plugin update brought back hook ${[...ids].join(", ")}`;
  return {
    changes: [...switchChanges(inventory, drifted, "disable"), ...seen],
    journal: drifted.length > 0 ? { command: "disable", automatic: true } : undefined,
    report({ edits }) {
      const notice = `${news}, which you had disabled. ` +
        "It is switched off again; this holds from the next session.";
      return { ...announce(edits.length > 0 ? [notice] : []), edits };
    },
    failed(error) {
      const notice = `⚠️ ${news}, and switching it off again failed. See: hookwarden doctor`;
      return announceFailure(error, ...drifted.length > 0 ? [notice] : []);
    },
  };
}
