import { attempt } from "../../../host/errors.ts";
import { readStore } from "../../../state/store.ts";
import { hasDrifted, SWITCHES } from "../../../state/switches.ts";
import { type About, hookCheck } from "../../check.ts";

const ABOUT: About = {
  id: "plugin-drift",
  group: "misbehaves",
  severities: ["warning"],
  finds: "A disabled hook that its plugin's new version has brought back",
};

export const pluginDrift = hookCheck(ABOUT, (hook, { inventory }) => {
  const switches = hook.set.plugin && attempt(() => readStore(inventory.session, SWITCHES));
  return switches && hasDrifted(hook, switches) && {
    severity: "warning",
    message: "You disabled this hook, and a new version of its plugin has brought it back.",
    remedy: `Run \`hookwarden disable ${hook.id}\`, or leave it to the session-start hook.`,
    isForUser: true,
  };
});
