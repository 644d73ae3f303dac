/** A faulty machine for each fix that doctor has. */

import {
  command,
  enabling,
  group,
  installedPlugins,
  pluginRoot,
  PROJECT_FILE,
  SCRIPT,
} from "./sandbox.ts";

export const HOOK = "project/hook.sh";
export const RUN = '"$CLAUDE_PROJECT_DIR"/hook.sh';

/** A project with a working script and these settings. */
export function project(settings, files = {}, more = {}) {
  return {
    files: { [PROJECT_FILE]: settings, [HOOK]: SCRIPT, "bin/jq": SCRIPT, ...files },
    executable: [HOOK, "bin/jq"],
    ...more,
  };
}

export const before = (...groups) => ({ hooks: { PreToolUse: groups } });
export const onBash = (...handlers) => before(group("Bash", ...handlers));

export const WITH_SERVER = {
  ...installedPlugins({ p: {} }),
  "home/.claude/settings.json": enabling("p"),
  [`${pluginRoot("p")}/.mcp.json`]: { mcpServers: { notes: { command: "server" } } },
};

export const UPDATED_PLUGIN = {
  ...installedPlugins({ p: {} }, "2.0.0"),
  [`${pluginRoot("p")}/x.sh`]: SCRIPT,
  [`${pluginRoot("p", "2.0.0")}/x.sh`]: SCRIPT,
};
export const inCache = (version) => `sh ~/${pluginRoot("p", version).slice("home/".length)}/x.sh`;

const WORKS = onBash(RUN);
const matching = (matcher) => before(group(matcher, RUN));
const timed = (fields) => onBash(command(RUN, fields));
const ruled = (rule) => timed({ if: rule });
const row = (name, safety, faulty, mended, files, more) => ({
  name,
  safety,
  tree: project(faulty, files, more),
  mended,
});

/** By check: what is wrong, how safe its fix is, the machine, and the settings afterwards. */
export const MENDABLE = {
  "invalid-json": [
    row(
      "trailing commas",
      "unsafe",
      JSON.stringify(WORKS, null, 2).replace(/(?=\n *[\]}])/g, ","),
      WORKS,
    ),
  ],
  "malformed-hook": [
    row("the flat form", "unsafe", before(command(RUN, { matcher: "Bash" })), WORKS),
    row(
      "a handler with no list",
      "unsafe",
      before({ matcher: "Bash", hooks: command(RUN) }),
      WORKS,
    ),
    row("a misspelt type", "unsafe", timed({ type: "comand" }), WORKS),
    row("no type", "unsafe", onBash({ command: RUN }), WORKS),
    row("a quoted timeout", "unsafe", timed({ timeout: "30" }), timed({ timeout: 30 })),
  ],
  "unknown-event": [
    row("snake case", "unsafe", { hooks: { pre_tool_use: WORKS.hooks.PreToolUse } }, WORKS),
    row(
      "a slip beside the event itself",
      "unsafe",
      { hooks: { PreToolUse: [group("Edit", "true")], PreTolUse: WORKS.hooks.PreToolUse } },
      before(group("Edit", "true"), group("Bash", RUN)),
    ),
  ],
  "dead-matcher": [
    row("the case of a tool", "unsafe", matching("bash"), WORKS),
    row("a slip in a list", "unsafe", matching("Edit|Bahs"), matching("Edit|Bash")),
    row("spaces", "unsafe", matching("Edit Bash"), matching("Edit|Bash")),
    row("a glob", "unsafe", matching("*ash"), matching(".*ash")),
    row("a rule", "unsafe", matching("Bash(echo *)"), ruled("Bash(echo *)")),
    row("a server", "unsafe", matching("mcp__srv"), matching("mcp__srv__.*")),
    row(
      "a server in a list",
      "unsafe",
      matching("Write|mcp__srv"),
      matching("^(Write|mcp__srv__.*)$"),
    ),
  ],
  "dead-if": [row("the case of a tool", "unsafe", ruled("bash(echo *)"), ruled("Bash(echo *)"))],
  "unexpanded-variable": [
    row("a quoted argument", "unsafe", onBash(`${RUN} '$HOME/a'`), onBash(`${RUN} "$HOME/a"`)),
  ],
  "pinned-interpreter": [
    row(
      "a folder of Homebrew",
      "unsafe",
      onBash('"$HOME/Cellar/node/22.1.0/bin/node" -e 1'),
      onBash('"$HOME/opt/node/bin/node" -e 1'),
      { "home/Cellar/node/22.1.0/bin/node": SCRIPT, "home/opt/node/bin/node": SCRIPT },
      { executable: ["home/Cellar/node/22.1.0/bin/node", "home/opt/node/bin/node"] },
    ),
  ],
  "missing-script": [
    row(
      "single quotes",
      "unsafe",
      onBash("'$CLAUDE_PROJECT_DIR/hook.sh'"),
      onBash('"$CLAUDE_PROJECT_DIR/hook.sh"'),
    ),
    row("a script that is gone", "unsafe", onBash('"$CLAUDE_PROJECT_DIR"/gone.sh', RUN), WORKS),
  ],
  "not-executable": [row("no execute bit", "unsafe", WORKS, WORKS, {}, { executable: [] })],
  "relative-path": [
    row("a relative path", "safe", onBash("./hook.sh"), WORKS),
    row(
      "a relative path with args",
      "safe",
      onBash(command("sh", { args: ["hook.sh"] })),
      onBash(command("sh", { args: ["${CLAUDE_PROJECT_DIR}/hook.sh"] })),
    ),
  ],
  "unquoted-variable": [row("no quotes", "safe", onBash("$CLAUDE_PROJECT_DIR/hook.sh"), WORKS)],
  "backslash-path": [
    row("backslashes", "unsafe", onBash('"$CLAUDE_PROJECT_DIR"\\hook.sh'), WORKS),
  ],
  "unset-variable": [
    row(
      "a variable for the tool's name",
      "unsafe",
      onBash(`[ "$CLAUDE_TOOL_NAME" = Bash ] && ${RUN}`),
      onBash(`CLAUDE_TOOL_NAME=$(jq -r .tool_name); [ "$CLAUDE_TOOL_NAME" = Bash ] && ${RUN}`),
    ),
  ],
  "huge-timeout": [
    row("milliseconds", "unsafe", timed({ timeout: 30000 }), timed({ timeout: 30 })),
  ],
  "ignored-field": [
    row("timeout_ms", "unsafe", timed({ timeout_ms: 5000 }), timed({ timeout: 5 })),
    row(
      "a handler's matcher",
      "unsafe",
      before(group(undefined, command(RUN, { matcher: "Bash" }))),
      WORKS,
    ),
    row(
      "a group's if",
      "unsafe",
      before({ ...group("Bash", RUN), if: "Bash(echo *)" }),
      ruled("Bash(echo *)"),
    ),
    row(
      "a group's timeout",
      "unsafe",
      before({ ...group("Bash", RUN), timeout: 9 }),
      timed({ timeout: 9 }),
    ),
  ],
  "plugin-tool-name": [
    row(
      "a matcher",
      "unsafe",
      matching("mcp__notes__.*"),
      matching("mcp__plugin_p_notes__.*"),
      WITH_SERVER,
    ),
    row(
      "an if",
      "unsafe",
      before(group("*", command(RUN, { if: "mcp__notes__ping" }))),
      before(group("*", command(RUN, { if: "mcp__plugin_p_notes__ping" }))),
      WITH_SERVER,
    ),
  ],
  "old-plugin-version": [
    row(
      "an old version",
      "unsafe",
      onBash(inCache("1.0.0")),
      onBash(inCache("2.0.0")),
      UPDATED_PLUGIN,
    ),
  ],
};
