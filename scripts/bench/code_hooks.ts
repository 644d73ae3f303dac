/** The setup with 30 Python and JavaScript hooks of a real size, and its one trial. */

import { rmSync } from "node:fs";
import type { EventName } from "../../src/client/events.ts";
import { command, group, PROJECT_FILE } from "../lib/samples.ts";
import { environmentOf, layOut, type Tree } from "../lib/tree.ts";
import { timeAll } from "./measure.ts";
import { NAMES, type Programs } from "./trials.ts";

const HOOKS = ".claude/hooks";

const KINDS: readonly { template: string; event: EventName; matcher?: string }[] = [
  { template: "guard.py", event: "PreToolUse", matcher: "Bash" },
  { template: "review.py", event: "PostToolUse", matcher: "Edit|Write" },
  { template: "brief.py", event: "UserPromptSubmit" },
  { template: "guard.js", event: "PreToolUse", matcher: "Edit|Write" },
  { template: "review.js", event: "PostToolUse", matcher: "Bash" },
  { template: "brief.js", event: "SessionStart" },
];

/** Each template makes one script for each area. The number of its topics sets its length. */
const TOPICS_BY_AREA = { billing: 2, search: 4, deploy: 6, storage: 9, platform: 15 };

const TOPICS = [
  ...["schema", "cache", "ledger", "index", "bucket", "queue", "manifest", "catalog"],
  ...["backup", "registry", "cluster", "volume", "archive", "keyring", "replica"],
];

function readTemplate(name: string): string {
  return Deno.readTextFileSync(new URL(`templates/${name}.txt`, import.meta.url));
}

/** The lines between `@EACH@` and `@END@` are repeated for each topic. */
function scriptOf(template: string, area: string, topics: readonly string[]): string {
  return readTemplate(template).replaceAll("@AREA@", area).replace(
    /@EACH@\r?\n(.*?)@END@\r?\n/gs,
    (_, lines: string) => topics.map((topic) => lines.replaceAll("@TOPIC@", topic)).join(""),
  );
}

/** A healthy project whose only hooks are those scripts. Each language has one shared module. */
export function codeHooksSetup(): Tree {
  const files: Record<string, unknown> = { "project/.git/HEAD": "ref: refs/heads/main\n" };
  for (const name of ["common.py", "common.js"]) {
    files[`project/${HOOKS}/${name}`] = readTemplate(name);
  }
  const hooks: Partial<Record<EventName, object[]>> = {};
  for (const { template, event, matcher } of KINDS) {
    const interpreter = template.endsWith(".py") ? "python3" : "node";
    const handlers = Object.entries(TOPICS_BY_AREA).map(([area, count]) => {
      const path = `${HOOKS}/${area}_${template}`;
      files[`project/${path}`] = scriptOf(template, area, TOPICS.slice(0, count));
      return command(`${interpreter} "$CLAUDE_PROJECT_DIR"/${path}`, { timeout: 30 });
    });
    (hooks[event] ??= []).push(group(matcher, ...handlers));
  }
  return { files: { ...files, [PROJECT_FILE]: { hooks } } };
}

/** Lays out the setup under `root`, and gives doctor's time there over the empty program's. */
export function measureCodeHooks(
  root: string,
  programs: Pick<Programs, "hookwarden" | "empty">,
  rounds: number,
): number {
  const tree = codeHooksSetup();
  layOut(tree, root);
  const cwd = `${root}/project`;
  const times = timeAll(
    [
      { name: NAMES.empty, program: programs.empty, args: [], expect: /^$/ },
      {
        name: "doctor",
        program: programs.hookwarden,
        args: ["doctor"],
        expect: /30 hooks checked: no problems/,
      },
    ],
    rounds,
    { cwd, env: { ...environmentOf(tree, root), CLAUDE_PROJECT_DIR: cwd } },
  );
  rmSync(root, { recursive: true });
  return (times.get("doctor") ?? NaN) / (times.get(NAMES.empty) ?? NaN);
}
