import { attempt } from "../../../host/errors.ts";
import { readStore } from "../../../state/store.ts";
import { hasDrifted, SWITCHES } from "../../../state/switches.ts";
import { hookCheck } from "../../check.ts";

export const pluginDrift = hookCheck("plugin-drift", (hook, { inventory }) => {
  const switches = hook.set.plugin && attempt(() => readStore(inventory.session, SWITCHES));
  return switches && hasDrifted(hook, switches) && {
    severity: "warning",
    message: "You disabled this hook, and a new version of its plugin has brought it back.",
    remedy: `Run \`hookwarden disable ${hook.id}\`, or leave it to the session-start hook.`,
  };
});
