/** Files as release 0.1.0 stores them. Every later release must open them, so they never change. */

import assert from "node:assert/strict";
import { fingerprint, shortHash } from "../src/text/hash.ts";
import {
  enabling,
  installedPlugins,
  on,
  posixTest,
  PROJECT_FILE,
  sandbox,
  STATE,
  USER,
} from "./support/sandbox.ts";

const SETTINGS =
  '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"amplihack-hooks stop"}]}]}}';

Deno.test("the hashes that name things in stored files are as they were", () => {
  assert.deepEqual([shortHash("hookwarden é"), fingerprint("hookwarden é")], [
    "7654129",
    "07654129404d38bb-12",
  ]);
});

Deno.test("a format 1 journal is undone to the byte", () => {
  const record = {
    version: 1,
    change: 1,
    command: "cleanup",
    time: 1798876800000,
    file: `@ROOT@/${USER}`,
    after: "2cdc22b758a297eb-12",
    operations: [{ op: "remove", path: ["hooks", "Stop"] }],
    pluginSwitches: [],
    existed: true,
  };
  const files = {
    [USER]: '{"hooks":{}}',
    [`${STATE}/journal/000001.json`]: record,
    [`${STATE}/journal/000001.backup`]: SETTINGS,
  };
  using box = sandbox({ files });
  assert.equal(box.json(["undo"]).files[0].result, "exact");
  assert.equal(box.text(USER), SETTINGS);
});

Deno.test("a format 1 memory keeps a restored hook in place and a plugin's hook off", () => {
  const memory = {
    version: 1,
    told: [],
    restored: ["d8a5457fadea3e0a-50"],
    removals: [],
    settled: [],
    pluginSwitches: [{
      plugin: "p@acme",
      hook: "a3292d1",
      roots: ["/old"],
      recordsFile: "@ROOT@/home/.claude/plugins/installed_plugins.json",
    }],
  };
  const files = {
    [USER]: SETTINGS,
    [PROJECT_FILE]: { ...JSON.parse(SETTINGS), ...enabling("p") },
    [`${STATE}/memory.json`]: memory,
    ...installedPlugins({ p: on("Stop", "x").hooks }),
  };
  using box = sandbox({ files });
  assert.match(box.start(), /^A plugin update brought back hook a3292d1/);
  assert.equal(box.text(USER), SETTINGS);
});

posixTest("a format 1 snapshot still covers the repository that it was taken of", () => {
  const snapshot = {
    "version": 1,
    "covers": "repository",
    "entries": [{
      "id": "eccc3e2",
      "kind": "hook",
      "name": "Stop",
      "label": "check.sh",
      "source": { "scope": "project", "file": ".claude/settings.json" },
      "active": true,
      "digest": "5d3c8452cdb3a6c2c125052c65b915946a8f6d82882d66298142b643124908c4",
      "scripts": { "check.sh": "a17fcf0a2f50e2d495e4f90ce263410edc183add6c62699a2facbccf60410f74" },
    }, {
      "id": "b3f3f0d",
      "kind": "mcp-server",
      "name": "s",
      "label": "server",
      "source": { "scope": "project", "file": ".mcp.json" },
      "active": true,
      "digest": "9f997eb183d3588cb1bb7a89ec13d255110b4e1aaee1682c335ed7d2d7dc721c",
      "scripts": {},
    }],
  };
  const files = {
    [PROJECT_FILE]: on("Stop", "sh check.sh"),
    "project/check.sh": "true\n",
    "project/.mcp.json": { mcpServers: { s: { command: "server" } } },
    "project/base.json": snapshot,
  };
  using box = sandbox({ files });
  for (const command of ["audit", "diff"]) {
    assert.equal(box.run([command, "--baseline", "base.json"]).code, 0);
  }
});
