import type { EventName } from "../../src/client/events.ts";
import {
  AMPLIHACK_BINARY,
  amplihackHooks,
  command,
  enabling,
  group,
  installedPlugins,
  LOCAL,
  page,
  pluginRoot,
  PROJECT_FILE,
  SCRIPT,
  USER,
} from "../lib/samples.ts";
import type { Tree } from "../lib/tree.ts";

export interface Size {
  /** Hooks in settings files, besides amplihack's eight. */
  hooks: number;
  plugins: number;
  skills: number;
  /** Skills that carry a hook, so that their YAML has to be parsed. */
  skillsWithHooks: number;
  projectsFileKb: number;
  transcriptKb: number;
}

export const SIZES: Readonly<Record<"typical" | "heavy" | "tenfold", Size>> = {
  typical: {
    hooks: 6,
    plugins: 3,
    skills: 15,
    skillsWithHooks: 1,
    projectsFileKb: 50,
    transcriptKb: 500,
  },
  heavy: {
    hooks: 60,
    plugins: 30,
    skills: 300,
    skillsWithHooks: 10,
    projectsFileKb: 5000,
    transcriptKb: 10_000,
  },
  tenfold: {
    hooks: 600,
    plugins: 300,
    skills: 3000,
    skillsWithHooks: 100,
    projectsFileKb: 50_000,
    transcriptKb: 100_000,
  },
};

const EVENTS: readonly EventName[] = ["PreToolUse", "PostToolUse", "Stop"];

const range = (count: number) => Array.from({ length: count }, (_, index) => index);

/** Its keys name folders that are gone, but for the project itself. */
function projectsFile(kilobytes: number): object {
  const history = range(20).map((index) => ({
    display: `prompt ${index} `.repeat(18),
    pastedContents: {},
  }));
  const old = range(kilobytes / 5).map((
    index,
  ) => [`@ROOT@/gone/${index}`, { allowedTools: [], history }]);
  return {
    projects: { ...Object.fromEntries(old), "@ROOT@/project": { hasTrustDialogAccepted: true } },
  };
}

function transcript(kilobytes: number): string {
  const line = (fields: object) =>
    `${
      JSON.stringify({ ...fields, cwd: "@ROOT@/project", timestamp: "2027-01-01T10:00:00.000Z" })
    }\n`;
  const message = line({ type: "assistant", message: { content: "Some words. ".repeat(380) } });
  const attachment = {
    type: "hook_success",
    hookName: "PreToolUse:Bash",
    exitCode: 0,
    durationMs: 12,
  };
  const run = line({
    type: "attachment",
    attachment: { ...attachment, command: '"$HOME"/.claude/hooks/0.sh' },
  });
  return (message + run).repeat(kilobytes / 5);
}

function scriptHooks(count: number, folder: string, base: Record<string, object[]> = {}) {
  const hooks = { ...base };
  for (const index of range(count)) {
    const event = EVENTS[index % EVENTS.length] ?? "Stop";
    const handler = command(`${folder}/${index}.sh`, { timeout: 30 });
    hooks[event] = [
      ...hooks[event] ?? [],
      group(event === "Stop" ? undefined : "Bash|Edit", handler),
    ];
  }
  return hooks;
}

/** The global file, with or without amplihack's hooks beside the user's own. */
export function userSettings({ hooks, plugins }: Size, withAmplihack: boolean): string {
  const settings = {
    permissions: { allow: range(hooks * 4).map((index) => `Bash(tool-${index} *)`) },
    ...enabling(...range(plugins).map((index) => `plugin-${index}`)),
    hooks: scriptHooks(hooks / 2, '"$HOME"/.claude/hooks', withAmplihack ? amplihackHooks() : {}),
  };
  return JSON.stringify(settings, null, 2);
}

/** A healthy machine of the given size, on which session-start has nothing to do. */
export function setupOf(size: Size, root: string): Tree {
  const names = range(size.plugins).map((index) => `plugin-${index}`);
  const scripts = [
    AMPLIHACK_BINARY,
    ...range(size.hooks / 2).flatMap((
      n,
    ) => [`home/.claude/hooks/${n}.sh`, `project/.claude/hooks/${n}.sh`]),
    ...names.flatMap((name) => range(2).map((n) => `${pluginRoot(name)}/scripts/${n}.sh`)),
  ];
  const skill = (index: number) =>
    page(`skill-${index}`, index < size.skillsWithHooks ? `echo skill-${index}` : undefined) +
    "A paragraph of instructions. ".repeat(130);
  const slug = `${root}/project`.replace(/[^a-zA-Z0-9]/g, "-");
  return {
    files: {
      [USER]: userSettings(size, false),
      [PROJECT_FILE]: {
        hooks: scriptHooks(size.hooks / 2, '"$CLAUDE_PROJECT_DIR"/.claude/hooks', amplihackHooks()),
      },
      [LOCAL]: { permissions: { allow: ["Bash(git *)"] } },
      "project/.claude/agents/reviewer.md": page("reviewer"),
      "project/.git/HEAD": "ref: refs/heads/main\n",
      "home/.claude.json": JSON.stringify(projectsFile(size.projectsFileKb)),
      [`home/.claude/projects/${slug}/session.jsonl`]: transcript(size.transcriptKb),
      ...installedPlugins(
        Object.fromEntries(
          names.map((name) => [name, scriptHooks(2, '"${CLAUDE_PLUGIN_ROOT}"/scripts')]),
        ),
      ),
      ...Object.fromEntries(
        range(size.skills).map((n) => [`home/.claude/skills/skill-${n}/SKILL.md`, skill(n)]),
      ),
      ...Object.fromEntries(scripts.map((path) => [path, SCRIPT])),
    },
    executable: scripts,
  };
}
