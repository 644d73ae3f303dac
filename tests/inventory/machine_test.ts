import assert from "node:assert/strict";
import { diagnose } from "../../src/features/doctor.ts";
import { log } from "../../src/features/log/log.ts";
import { perform } from "../../src/change/operation.ts";
import { cleanUp } from "../../src/features/amplihack/cleanup.ts";
import { takeSnapshot } from "../../src/features/diff/snapshot.ts";
import { list } from "../../src/features/list/list.ts";
import { ALL, machine } from "../support/amplihack.ts";
import { watchedHost } from "../support/hosts.ts";
import { enabling, installedPlugins, on, page, sandbox } from "../support/sandbox.ts";

const FOLDERS = ["project", "a", "b"];

const transcripts = Array.from({ length: 9 }, (_, index) => [
  `home/.claude/projects/slug/${index}.jsonl`,
  JSON.stringify({
    subtype: "stop_hook_summary",
    cwd: `@ROOT@/${FOLDERS[index % 3]}`,
    timestamp: "2027-01-01T00:00:00Z",
    hookInfos: [{ command: "x", durationMs: 1 }],
  }),
]);

const files = {
  ...Object.fromEntries(transcripts),
  ...installedPlugins({ p: on("Stop", "x").hooks }),
  "home/.claude/skills/s/SKILL.md": page("s", "x"),
  "home/.claude.json": { projects: { "@ROOT@/a": {}, "@ROOT@/b": {} } },
  "a/.claude/settings.json": ALL,
  "b/.claude/settings.json": ALL,
};

const OPERATIONS = {
  "list": [list, {}],
  "doctor": [diagnose, {}],
  "log --all-folders": [log, { allFolders: true }],
  "cleanup --dry-run": [cleanUp, { dryRun: true }],
  "snapshot --dry-run": [takeSnapshot, { dryRun: true }],
};

for (const [name, [operation, request]] of Object.entries(OPERATIONS)) {
  Deno.test(`${name} reads no file twice`, async () => {
    using box = sandbox(machine({ ...ALL, ...enabling("p") }, ALL, { files }));
    const reads = [];
    const host = watchedHost((call, path) =>
      call === "read" && path.includes("/.claude") && !path.endsWith(".jsonl") && reads.push(path)
    );
    await perform(await box.machine(host), operation, request);
    assert.ok(reads.length > 2);
    assert.deepEqual(reads, [...new Set(reads)]);
  });
}
