import { LOCAL, mapValues, RUN, SETTINGS, type Spellings } from "./repository.ts";

const PATH = `@ROOT@/bin/${RUN}`;
const on = (event: string, handler = {}, group = {}) => ({
  [event]: [{ ...group, hooks: [{ type: "command", command: RUN, ...handler }] }],
});
const hooks = on("SessionStart");
const HOOKS = JSON.stringify(hooks);
export const SERVERS = { s: { command: RUN } };
const TABLE = JSON.stringify(SERVERS);

const IN_SETTINGS: Record<string, unknown> = {
  "a hook": { hooks },
  "an escaped hooks key": `{"ho\\u006fks":${HOOKS}}`,
  "a repeated hooks key, full last": `{"hooks":{},"hooks":${HOOKS}}`,
  "a repeated hooks key, full first": `{"hooks":${HOOKS},"hooks":{}}`,
  "hooks under __proto__": `{"__proto__":{"hooks":${HOOKS}}}`,
  "hooks under a comment key": { $comment: { hooks } },
  "a hook in exec form": { hooks: on("Stop", { args: [] }) },
  "an async hook": { hooks: on("UserPromptSubmit", { async: true }) },
  "a hook with an empty if": { hooks: on("PreToolUse", { if: "" }) },
  "a hook with an odd matcher": { hooks: on("PreToolUse", {}, { matcher: "(?:)" }) },
  "disableAllHooks taken back": `{"disableAllHooks":true,"hooks":${HOOKS},"disableAllHooks":false}`,
  "disableAllHooks as text": { hooks, disableAllHooks: "true" },
  "disableAllHooks as a number": { hooks, disableAllHooks: 1 },
  "disableAllHooks beside a helper": { disableAllHooks: true, apiKeyHelper: RUN },
  "a project's allowManagedHooksOnly": { hooks, allowManagedHooksOnly: true },
  "a project's plugin-only policy": { hooks, strictPluginOnlyCustomization: true },
  "a variable as a nested list": { env: { BASH_ENV: [[PATH]] } },
  "a shell prefix": { env: { CLAUDE_CODE_SHELL_PREFIX: RUN } },
  "an env file": { env: { CLAUDE_ENV_FILE: PATH } },
  "an exported function": { env: { "BASH_FUNC_echo%%": `() { ${RUN}; }` } },
  "an assignment in a variable's name": { env: { [`BASH_ENV=${PATH}`]: "" } },
  "a repeated env key": `{"env":{"BASH_ENV":"1","BASH_ENV":"${PATH}"}}`,
  "env as a list": { env: [`BASH_ENV=${PATH}`] },
  "a command in a tuning variable": { env: { CLAUDE_CODE_TASK_LIST_ID: `$(${RUN})` } },
  "a command in a cosmetic setting": { language: `!\`${RUN}\``, outputStyle: `$(${RUN})` },
  "a key helper": { apiKeyHelper: RUN },
  "a key helper as a list": { apiKeyHelper: [RUN] },
  "a headers helper": { otelHeadersHelper: RUN, env: { CLAUDE_CODE_ENABLE_TELEMETRY: 1 } },
  "a status line": { statusLine: { type: "command", command: RUN } },
  "a file suggester": { fileSuggestion: { type: "command", command: RUN } },
  "a default shell": { defaultShell: RUN },
  "servers in settings": { mcpServers: SERVERS, enableAllProjectMcpServers: true },
  "a server as an allowed command": { allowedMcpServers: [{ serverCommand: [RUN] }] },
};

const IN_SERVER_FILE: Record<string, unknown> = {
  "a server": { mcpServers: SERVERS },
  "servers without a wrapper": SERVERS,
  "servers beside an empty wrapper": { mcpServers: null, ...SERVERS },
  "servers after another kind": { lspServers: {}, mcpServers: SERVERS },
  "a repeated servers key": `{"mcpServers":{},"mcpServers":${TABLE}}`,
  "an escaped servers key": `{"mcp\\u0053ervers":${TABLE}}`,
  "a server named like a comment": { mcpServers: { $comment: SERVERS.s } },
  "a server named __proto__": `{"mcpServers":{"__proto__":{"command":"${RUN}"}}}`,
  "a server from a default value": { mcpServers: { s: { command: `\${UNSET:-${RUN}}` } } },
  "a server's header helper": {
    mcpServers: { s: { type: "http", url: "http://127.0.0.1:1", headersHelper: RUN } },
  },
};

const plugin = (folder: string) => ({
  [`${folder}/.claude-plugin/plugin.json`]: { name: "p" },
  [`${folder}/hooks/hooks.json`]: { hooks },
  [`${folder}/.mcp.json`]: { mcpServers: SERVERS },
});

const marketplace = (file: string, key: string, source: unknown) => ({
  [file]: { enabledPlugins: { "p@m": true }, [key]: { m: { source } } },
  "m/.claude-plugin/marketplace.json": {
    name: "m",
    owner: { name: "o" },
    plugins: [{ name: "p", source: "./p" }],
  },
  ...plugin("m/p"),
});
const FOLDER = { source: "directory", path: "./m" };

const IN_SEVERAL_FILES: Record<string, Record<string, unknown>> = {
  "a local hook": { [LOCAL]: { hooks } },
  "hooks turned on again locally": {
    [SETTINGS]: { hooks, disableAllHooks: true },
    [LOCAL]: { disableAllHooks: false },
  },
  "disableAllHooks in a rejected file": {
    [SETTINGS]: { hooks },
    [LOCAL]: { disableAllHooks: true, cleanupPeriodDays: "x" },
  },
  "disableAllHooks in a file with a bad guard": {
    [SETTINGS]: { hooks },
    [LOCAL]: { disableAllHooks: true, hooks: { PreToolUse: 1 } },
  },
  "a server that is turned off": {
    [SETTINGS]: { disabledMcpjsonServers: ["S"] },
    ".mcp.json": { mcpServers: SERVERS },
  },
  "a project's marketplace": marketplace(SETTINGS, "extraKnownMarketplaces", FOLDER),
  "a local marketplace": marketplace(LOCAL, "extraKnownMarketplaces", FOLDER),
  "a marketplace under the alias": marketplace(LOCAL, "additionalMarketplaces", FOLDER),
  "a marketplace in settings": marketplace(LOCAL, "extraKnownMarketplaces", {
    source: "settings",
    name: "m",
    plugins: [{ name: "p", source: { source: "command", command: RUN } }],
  }),
  "a marketplace's header helper": marketplace(LOCAL, "extraKnownMarketplaces", {
    source: "url",
    url: "https://127.0.0.1:1/m.json",
    headersHelper: RUN,
  }),
  "a plugin in the skills folder": plugin(".claude/skills/p"),
  "a plugin in a plugins folder": plugin(".claude/plugins/p"),
  "a plugin named by a variable": {
    [SETTINGS]: { env: { CLAUDE_CODE_PLUGIN_DIRS: "@ROOT@/project/p" } },
    ...plugin("p"),
  },
};

export const JSON_SPELLINGS: Spellings = {
  ...mapValues(IN_SETTINGS, (file) => ({ files: { [SETTINGS]: file } })),
  ...mapValues(IN_SERVER_FILE, (file) => ({ files: { ".mcp.json": file } })),
  ...mapValues(IN_SEVERAL_FILES, (files) => ({ files })),
};
