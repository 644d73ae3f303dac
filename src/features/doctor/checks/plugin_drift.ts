import { hasDrifted } from "../../../state/plugin_switches.ts";
import { hookCheck } from "../check.ts";

export const pluginDrift = hookCheck(
  "plugin-drift",
  (hook, { memory }) =>
    hasDrifted(hook, memory.pluginSwitches) && {
      severity: "warning",
      message: "You disabled this hook, and a new version of its plugin has brought it back.",
      remedy: `Run \`hookwarden disable ${hook.id}\`, or leave it to the session-start hook.`,
    },
);
