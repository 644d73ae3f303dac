import { capitalised } from "../../../text/words.ts";
import { wrongPath } from "../../../client/protocol/input_paths.ts";
import { settingsVariable } from "../../../client/restrictions.ts";
import { inventedVariable, isNameForInput } from "../../../client/variables.ts";
import type { VariableRead } from "../../../code/facts.ts";
import type { Conduct } from "../../../shell/conduct/model.ts";
import type { Hook } from "../../../inventory/model.ts";
import type { About, Fix } from "../../check.ts";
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
  mends: "unsafe. It reads the value from stdin with `jq`, and passes stdin on to the command",
};

/** The reads of variables that nothing sets, less those whose being empty the code allows for. */
function emptyReads(conduct: Conduct, isSet: (name: string) => boolean): VariableRead[] {
  const unset = conduct.variables.filter(({ name }) =>
    (name === "CLAUDE_PLUGIN_ROOT" || inventedVariable(name) || isNameForInput(name)) &&
    !conduct.assigned.has(name) && !isSet(name)
  );
  if (unset.length === 0 || conduct.loadsUnknown) return [];
  // Whatever else it tries, a hook that never reads stdin has no input.
  const allowedFor = new Set(
    unset.filter(({ name, care }) =>
      care === "default" || (care && (conduct.readsInput || /_(DIR|ROOT|ID)$|PROJECT/.test(name)))
    ).map(({ name }) => name),
  );
  return unset.filter(({ name }) => !allowedFor.has(name));
}

/** The field that the variable stands for, if this hook's input has it. */
function fieldFor({ event, matcher }: Hook, name: string): string | undefined {
  const field = inventedVariable(name)?.field;
  return field && !wrongPath(event, matcher, field.split(".").slice(1)) ? field : undefined;
}

function remedyFor(hook: Hook, name: string): string {
  if (/_PROJECT_(ROOT|PATH)$/.test(name)) return 'Use "$CLAUDE_PROJECT_DIR".';
  if (name === "CLAUDE_SKILL_DIR") {
    return hook.set.scope === "skill" && !hook.set.plugin
      ? "Use \"$CLAUDE_PLUGIN_ROOT\", which in a skill's hook is the skill's folder."
      : `Start the path with "$${
        hook.set.root ? "CLAUDE_PLUGIN_ROOT" : "CLAUDE_PROJECT_DIR"
      }", or give it in full.`;
  }
  const field = fieldFor(hook, name);
  if (field) return `Read \`${field}\` from the JSON on stdin, with jq for example.`;
  return inventedVariable(name)?.field
    ? "This hook's input has no such value either. Do without it, or use an event and matcher that have it."
    : "The hook's input is JSON on stdin: read it from there, with jq for example.";
}

/** Sets the variables from the input, ahead of the command. */
function jqFix(conduct: Conduct, hook: Hook, reads: readonly VariableRead[]): Fix | undefined {
  const { usesShell, codes: [own], invocations, readsInput } = conduct;
  const fields = new Map(reads.map(({ name }) => [name, fieldFor(hook, name)]));
  const isMendable = reads.every(({ name, code }) => code === own && fields.get(name));
  if (!usesShell || !isMendable) return undefined;
  const text = String(hook.handler.command);
  const settings = (feed: string) =>
    [...fields].map(([name, field]) => `${name}=$(${feed}jq -r ${field}); `).join("");
  const isStdinSpare = !readsInput && invocations.every(({ insight }) => insight === "followed");
  if (fields.size === 1 && isStdinSpare) {
    return unsafe(onHandler(hook, { command: settings("") + text }));
  }
  // Stdin can be read only once, so it is kept and given to the command again.
  const feed = `printf '%s\\n' "$hook_input" | `;
  const end = /[#\n]|[;&]\s*$/.test(text) ? "\n" : "; ";
  const command = `hook_input=$(cat); ${settings(feed)}${feed}{ ${text}${end}}`;
  return unsafe(onHandler(hook, { command }));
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
  const empty = reads.filter(({ name }) => name !== "CLAUDE_PLUGIN_ROOT");
  const [spot] = empty;
  if (!spot) return undefined;
  return {
    spot,
    detail: `$${spot.name}`,
    severity: "warning",
    message: `${
      subjectAt(spot)
    } reads a variable that the client never sets, so it is always empty.`,
    remedy: remedyFor(hook, spot.name),
    fix: jqFix(conduct, hook, empty),
  };
});
