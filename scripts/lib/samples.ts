/** Builders of the files that the client reads, for the demo, the benchmark and the tests. */

export const USER = "home/.claude/settings.json";
export const LOCAL = "project/.claude/settings.local.json";
export const PROJECT_FILE = "project/.claude/settings.json";
export const CONFIG = "home/.config/hookwarden/config.json";
export const AMPLIHACK_BINARY = "home/.local/bin/amplihack-hooks";
export const SCRIPT = "#!/bin/sh\nexit 0\n";

type Files = Record<string, unknown>;

export function command(text: string, fields: object = {}): object {
  return { type: "command", command: text, ...fields };
}

/** A group of handlers. A string stands for a command. */
export function group(matcher: string | undefined, ...handlers: (string | object)[]): object {
  return { matcher, hooks: handlers.map((one) => typeof one === "string" ? command(one) : one) };
}

/** The eight hooks that amplihack's installer writes. */
export function amplihackHooks(): Record<string, object[]> {
  const hook = (name: string, timeout?: number, matcher?: string) =>
    group(matcher, command(`"@ROOT@/${AMPLIHACK_BINARY}" ${name}`, { timeout }));
  return {
    SessionStart: [hook("session-start", 10)],
    UserPromptSubmit: [hook("workflow-classification-reminder", 5), hook("user-prompt-submit", 10)],
    PreToolUse: [hook("pre-tool-use", undefined, "*")],
    PostToolUse: [hook("post-tool-use", undefined, "*")],
    PreCompact: [hook("pre-compact", 30)],
    Stop: [hook("stop", 120)],
    SessionEnd: [hook("session-stop-event", 30)],
  };
}

export function pluginRoot(name: string, version = "1.0.0"): string {
  return `home/.claude/plugins/cache/acme/${name}/${version}`;
}

/** The files that installing these plugins from the marketplace `acme` leaves, hooks by name. */
export function installedPlugins(plugins: Record<string, object>, version = "1.0.0"): Files {
  const folder = "home/.claude/plugins";
  const names = Object.keys(plugins);
  const record = (name: string) => ({
    scope: "user",
    installPath: `@ROOT@/${pluginRoot(name, version)}`,
    version,
  });
  return {
    [`${folder}/known_marketplaces.json`]: {
      acme: {
        source: { source: "github", repo: "example/acme" },
        installLocation: `@ROOT@/${folder}/marketplaces/acme`,
      },
    },
    [`${folder}/marketplaces/acme/.claude-plugin/marketplace.json`]: {
      name: "acme",
      owner: { name: "Acme" },
      plugins: names.map((name) => ({ name, source: `./plugins/${name}` })),
    },
    [`${folder}/installed_plugins.json`]: {
      version: 2,
      plugins: Object.fromEntries(names.map((name) => [`${name}@acme`, [record(name)]])),
    },
    ...Object.fromEntries(names.flatMap((name) => [
      [`${pluginRoot(name, version)}/.claude-plugin/plugin.json`, { name, version }],
      [`${pluginRoot(name, version)}/hooks/hooks.json`, { hooks: plugins[name] }],
    ])),
  };
}

export function enabling(...names: string[]): { enabledPlugins: Record<string, boolean> } {
  return { enabledPlugins: Object.fromEntries(names.map((name) => [`${name}@acme`, true])) };
}

/** A skill or agent file, with a `PreToolUse` hook if `hook` is given. */
export function page(name: string, hook?: string, more = ""): string {
  const hooks = hook === undefined ? "" : "hooks:\n  PreToolUse:\n    - matcher: Bash\n" +
    `      hooks:\n        - type: command\n          command: ${JSON.stringify(hook)}\n`;
  return `---\nname: ${name}\ndescription: Does one job well\n${more}${hooks}---\nDo the task.\n`;
}
