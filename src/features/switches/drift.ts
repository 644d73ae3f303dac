import { causeOf } from "../../host/errors.ts";
import type { Session } from "../../client/session.ts";
import { boundedError } from "../../text/escape.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { updateMemory, withLock } from "../../state/locked.ts";
import type { PluginSwitch } from "../../state/memory.ts";
import { hasDrifted, withSwitches } from "../../state/plugin_switches.ts";
import { announce, type Announcement } from "../amplihack/notices.ts";
import { switchHooks } from "./switch.ts";

/** Switches off again the hooks that a plugin's new version has brought back. */
export async function switchOffAgain(
  session: Session,
  switches: readonly PluginSwitch[],
): Promise<Announcement> {
  const inventory = await takeInventory(session);
  const drifted = inventory.hooks.filter((hook) =>
    hook.set.standing !== "managed" && hasDrifted(hook, switches)
  );
  const ids = [...new Set(drifted.map(({ id }) => id))].join(", ");
  const { edits, failures } = drifted.length === 0
    ? { edits: [], failures: [] }
    : await switchHooks(inventory, drifted, "disable", false)
      .catch((error) => ({ edits: [], failures: [causeOf(error)] }));
  if (failures.length > 0) {
    const notice = `⚠️ A plugin update brought back hook ${ids}, and switching it off again ` +
      "failed. See: hookwarden doctor";
    return announce([notice], failures.map(boundedError));
  }
  // A version that no longer has the hook is dealt with too, so later sessions skip all this.
  const seen = switches.flatMap((entry) => {
    const plugin = inventory.plugins.find(({ id, off }) => id === entry.plugin && !off);
    return plugin && !entry.roots.includes(plugin.root) ? [{ ...entry, roots: [plugin.root] }] : [];
  });
  if (seen.length > 0) {
    await withLock(session, () =>
      updateMemory(session, (memory) => ({
        pluginSwitches: withSwitches(memory.pluginSwitches, seen),
      })));
  }
  const notice = `A plugin update brought back hook ${ids}, which you had disabled. ` +
    "It is switched off again; this holds from the next session.";
  return announce(edits.length > 0 ? [notice] : []);
}
