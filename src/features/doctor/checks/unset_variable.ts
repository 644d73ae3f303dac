import { settingsVariable } from "../../../client/restrictions.ts";
import { inventedVariable } from "../../../client/variables.ts";
import { capitalised } from "../../../text/words.ts";
import { type About, commandCheck } from "../../check.ts";
import { onHandler, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "unset-variable",
  group: "fails",
  severities: ["warning", "error"],
  finds: "A variable that the client never sets, such as `$CLAUDE_FILE_PATH`; an error for " +
    "a plugin's placeholder outside a plugin",
  mends: "unsafe. It reads the value from stdin with `jq`",
};

export const unsetVariable = commandCheck(ABOUT, ({ reads }, hook, { inventory }) => {
  if (hook.reason?.code === "placeholder") {
    return {
      severity: "error",
      message: `${capitalised(hook.reason.message)}, so the client refuses to start the hook.`,
      remedy: hook.set.plugin
        ? 'Use "args", or read $CLAUDE_PLUGIN_OPTION_<KEY>.'
        : 'Use "$CLAUDE_PROJECT_DIR" or a full path.',
    };
  }
  const isSet = (name: string) =>
    (settingsVariable(inventory.layers, name) ?? inventory.session.host.env(name)) !== undefined;
  const unset = reads.filter((name) => !isSet(name));
  if (!hook.set.root && unset.includes("CLAUDE_PLUGIN_ROOT")) {
    return {
      severity: "warning",
      message: "The command reads $CLAUDE_PLUGIN_ROOT, which is empty outside a plugin or skill.",
      remedy: 'Use "$CLAUDE_PROJECT_DIR" or a full path.',
    };
  }
  const invented = unset.filter((name) => inventedVariable(name));
  const [name = ""] = invented;
  // Stdin can be read only once, so a command that wants two fields needs more than a prefix.
  const field = invented.length === 1 && inventedVariable(name)?.field;
  return invented.length > 0 && {
    severity: "warning",
    message: "The command reads a variable that the client never sets, so it is always empty.",
    remedy: "The hook's input is JSON on stdin: read it from there, with jq for example.",
    fix: field
      ? unsafe(onHandler(hook, { command: `${name}=$(jq -r ${field}); ${hook.handler.command}` }))
      : undefined,
  };
});
