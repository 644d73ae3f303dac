import { capitalised } from "../../../text/words.ts";
import { argsOf } from "../../../client/handlers.ts";
import { settingsVariable } from "../../../client/restrictions.ts";
import { inventedVariable, isNameForInput } from "../../../client/variables.ts";
import { type Conduct, mentions, type VariableRead } from "../../../shell/conduct/model.ts";
import type { About } from "../../check.ts";
import { conductCheck, subjectAt } from "../conduct_check.ts";
import { onHandler, unsafe } from "../fixes.ts";

const ABOUT: About = {
  id: "unset-variable",
  group: "fails",
  severities: ["warning", "error"],
  finds:
    "A variable that the client never sets, such as `$CLAUDE_FILE_PATH`, in a command or script; an error for " +
    "a plugin's placeholder outside a plugin",
  spares: "a variable with a fallback, or one that the code, the settings or the environment sets",
  mends: "unsafe. It reads the value from stdin with `jq`",
};

const READS_STDIN = /\$\(\s*(timeout \S+ )?cat\s*[-)|2<]|\bjq\b|\bread\b|stdin|readFileSync\(\s*0/;

/** The reads of variables that nothing sets, less those whose being empty the code allows for. */
function emptyReads(conduct: Conduct, isSet: (name: string) => boolean): VariableRead[] {
  const unset = conduct.variables.filter(({ name }) =>
    (name === "CLAUDE_PLUGIN_ROOT" || inventedVariable(name) || isNameForInput(name)) &&
    !conduct.assigned.has(name) && !isSet(name)
  );
  if (unset.length === 0 || conduct.loadsUnknown) return [];
  // Whatever else it tries, a hook that never reads stdin has no input.
  const hasInput = mentions(conduct, READS_STDIN);
  const allowedFor = new Set(
    unset.filter(({ name, care }) =>
      care === "default" || (care && (hasInput || /_(DIR|ROOT|ID)$|PROJECT/.test(name)))
    ).map(({ name }) => name),
  );
  return unset.filter(({ name }) => !allowedFor.has(name));
}

export const unsetVariable = conductCheck(ABOUT, (conduct, hook, { inventory }) => {
  if (hook.reason?.code === "placeholder") {
    return {
      severity: "error",
      message: `${capitalised(hook.reason.message)}, so the client refuses to start the hook.`,
      remedy: hook.set.scope === "plugin"
        ? 'Use "args", or read $CLAUDE_PLUGIN_OPTION_<KEY>.'
        : 'Use "$CLAUDE_PROJECT_DIR" or a full path.',
    };
  }
  const isSet = (name: string) =>
    (settingsVariable(inventory.layers, name) ?? inventory.session.host.env(name)) !== undefined;
  const reads = emptyReads(conduct, isSet);
  const root = !hook.set.root && reads.find(({ name }) => name === "CLAUDE_PLUGIN_ROOT");
  if (root) {
    return {
      spot: root,
      severity: "warning",
      message: `${
        subjectAt(root)
      } reads $CLAUDE_PLUGIN_ROOT, which is empty outside a plugin or skill.`,
      remedy: 'Use "$CLAUDE_PROJECT_DIR" or a full path.',
    };
  }
  const [spot, ...others] = reads.filter(({ name }) => name !== "CLAUDE_PLUGIN_ROOT");
  if (!spot) return undefined;
  const { name } = spot;
  // Stdin can be read only once, so a command that wants two fields needs more than a prefix.
  const isInCommand = !argsOf(hook.handler) && spot.code === conduct.codes[0];
  const field = isInCommand && others.every((one) => one.name === name) &&
    !mentions(conduct, READS_STDIN) && inventedVariable(name)?.field;
  return {
    spot,
    detail: `$${name}`,
    severity: "warning",
    message: `${
      subjectAt(spot)
    } reads a variable that the client never sets, so it is always empty.`,
    remedy: "The hook's input is JSON on stdin: read it from there, with jq for example.",
    fix: field
      ? unsafe(onHandler(hook, { command: `${name}=$(jq -r ${field}); ${hook.handler.command}` }))
      : undefined,
  };
});
