/** Files as release 0.1.0 stores them. Every later release must open them, so they never change. */

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { readdirSync } from "node:fs";
import * as library from "../../mod.ts";
import { fingerprint, shortHash } from "../../src/text/hash.ts";
import { PROJECT } from "../../scripts/lib/process.ts";
import {
  command,
  enabling,
  installedPlugins,
  on,
  pluginRoot,
  PROJECT_FILE,
  sandbox,
  STATE,
  test,
  USER,
} from "../support/sandbox.ts";

const SETTINGS =
  '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"amplihack-hooks stop"}]}]}}';

Deno.test("the hashes that name things in stored files are as they were", () => {
  assert.deepEqual([shortHash("hookwarden é"), fingerprint("hookwarden é")], [
    "7654129",
    "07654129404d38bb-12",
  ]);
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

test("a format 1 snapshot still covers the repository that it was taken of", () => {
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

const RELEASED = `${PROJECT}/tests/fixtures/released`;
const JOURNAL = `${STATE}/journal`;
const MEMORY = `${STATE}/memory.json`;

/** What the released binary wrote: `steps` with the files before each, then `files` and `state`. */
const HISTORIES = Object.fromEntries(
  readdirSync(RELEASED).filter((name) => name.endsWith(".json")).map((name) => [
    name.replace(".json", ""),
    JSON.parse(Deno.readTextFileSync(`${RELEASED}/${name}`)),
  ]),
);

function opened({ files, state }) {
  const box = sandbox();
  for (const [name, content] of Object.entries({ ...files, ...state })) {
    box.write(
      name.replace("@FOLDER@", fingerprint(box.options.folder)),
      content.utf16 ? Buffer.from(content.utf16, "utf16le") : content,
    );
  }
  return box;
}

/** A file in the form in which the fixtures hold it. */
function contentOf(box, name) {
  if (!box.exists(name)) return undefined;
  const bytes = Buffer.from(box.bytes(name));
  return bytes[0] === 0xff
    ? { utf16: bytes.toString("utf16le") }
    : box.text(name).replaceAll(box.root, "@ROOT@");
}

const valueOf = (content = "") => JSON.parse((content.utf16 ?? content).trim() || "{}");

function hooksIn(content) {
  return Object.entries(valueOf(content).hooks ?? {}).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) => hooks.map((handler) => ({ event, matcher, ...handler })))
  ).sort((a, b) => a.event.localeCompare(b.event));
}

/** The changes that a history leaves to be undone, the latest first, as its steps tell them. */
function changesIn({ steps, files }) {
  const changes = [];
  let id = 1;
  for (const [index, { args: [typed], before }] of steps.entries()) {
    const after = steps[index + 1]?.before ?? files;
    const names = Object.keys({ ...before, ...after })
      .filter((name) => JSON.stringify(before[name]) !== JSON.stringify(after[name]));
    const command = typed === "session-start" ? "cleanup" : typed;
    if (typed === "undo") changes.shift();
    else if (typed !== "snapshot" && names.length > 0) {
      changes.unshift({ id, command, names, before });
    }
    // Format 1 gave each rewritten file a number.
    id += names.length;
  }
  return changes;
}

const undo = (box, change) => library.undoChange({ ...box.options, change });
const listed = async (box) => (await library.listChanges(box.options)).changes;

function assertFiles(box, names, expected) {
  for (const name of names) assert.deepEqual(contentOf(box, name), expected[name], name);
}

/** Adds a setting and, ahead of the others, a hook, and lays the whole file out anew. */
function editOutside(box, name) {
  const value = valueOf(contentOf(box, name));
  const Stop = [{ hooks: [command("mine")] }, ...value.hooks?.Stop ?? []];
  box.write(
    name,
    JSON.stringify({ theme: "dark", ...value, hooks: { ...value.hooks, Stop } }, null, 1),
  );
}

const DAMAGE = {
  "emptied": () => 0,
  "cut in half": (length) => length >> 1,
  "cut by one byte": (length) => length - 1,
  "cut by two bytes": (length) => Math.max(length - 2, 0),
};

for (const [title, history] of Object.entries(HISTORIES)) {
  const changes = changesIn(history);
  const touched = [...new Set(changes.flatMap(({ names }) => names))];
  if (changes.length === 0) continue;

  test(`0.1.0 ${title}: every change is listed, and undone to the byte in order`, async () => {
    using box = opened(history);
    assert.deepEqual(
      (await listed(box)).map((
        { id, command, folder, files },
      ) => [id, command, folder, files.sort()]),
      changes.map((
        { id, command, names },
      ) => [id, command, null, names.map((name) => `${box.root}/${name}`).sort()]),
    );
    for (const { id, names, before } of changes) {
      const report = await undo(box);
      assert.deepEqual([report.id, ...report.files.map(({ result }) => result)], [
        id,
        ...names.map(() => "exact"),
      ]);
      assertFiles(box, touched, before);
    }
    assert.deepEqual(await library.listChanges(box.options), {
      schema: 1,
      changes: [],
      damaged: [],
    });
  });

  test(`0.1.0 ${title}: undoing keeps the edits that were made since`, async () => {
    using box = opened(history);
    for (const name of touched) editOutside(box, name);
    for (const { names, before } of changes) {
      const { files } = await undo(box);
      assert.deepEqual(files.map(({ result }) => result), names.map(() => "merged"));
      for (const name of touched) {
        const now = contentOf(box, name);
        const { mine, others = [] } = Object.groupBy(
          hooksIn(now),
          ({ command }) => command === "mine" ? "mine" : "others",
        );
        assert.deepEqual([valueOf(now).theme, mine.length, others], [
          "dark",
          1,
          hooksIn(before[name]),
        ]);
      }
    }
  });

  test(
    `0.1.0 ${title}: a change whose backup is emptied or cut is refused, and kept`,
    async () => {
      using box = opened(history);
      for (const { id, names, before } of changes) {
        const now = Object.fromEntries(touched.map((name) => [name, contentOf(box, name)]));
        const backups = names.map((_, index) =>
          `${JOURNAL}/${String(id + index).padStart(6, "0")}.backup`
        );
        for (const backup of backups.filter(box.exists)) {
          const whole = box.bytes(backup);
          for (const [how, lengthOf] of Object.entries(DAMAGE)) {
            box.write(backup, whole.slice(0, lengthOf(whole.length)));
            await assert.rejects(undo(box), {
              message: `Cannot use the backup ${box.root}/${backup}: it is damaged`,
            }, `${backup} ${how}`);
            assertFiles(box, touched, now);
          }
          box.write(backup, whole);
        }
        assert.equal((await undo(box)).id, id);
        assertFiles(box, touched, before);
      }
    },
  );
}

function orders(items) {
  return items.length === 0
    ? [[]]
    : items.flatMap((first) =>
      orders(items.filter((item) => item !== first)).map((rest) => [first, ...rest])
    );
}

test("0.1.0: unrelated changes to one file are undone in every order", async () => {
  const history = HISTORIES["unrelated-changes"];
  for (const order of orders([1, 2, 3, 4])) {
    using box = opened(history);
    const left = new Set(order);
    for (const id of order) {
      await undo(box, id);
      left.delete(id);
      const hooks = hooksIn(contentOf(box, USER));
      const find = (word) => hooks.find(({ command }) => command.includes(word));
      assert.deepEqual(
        [!find("amplihack"), "if" in find("notify"), !!find("hookwarden"), "if" in find("chime")],
        [1, 2, 3, 4].map((change) => left.has(change)),
        `${id} of ${order}`,
      );
    }
    assert.deepEqual(box.value(USER), valueOf(history.steps[0].before[USER]), `${order}`);
  }
});

for (const title of ["bom-crlf", "utf-16"]) {
  test(
    `0.1.0 ${title}: undoing out of order keeps the file's encoding and layout`,
    async () => {
      using box = opened(HISTORIES[title]);
      for (const id of [1, 4, 2, 3]) await undo(box, id);
      assertFiles(box, [USER], HISTORIES[title].steps[0].before);
    },
  );
}

test("0.1.0: an escaped rule comes back as it was spelt, in a file edited since", async () => {
  const history = HISTORIES["switch-escaped-if"];
  using box = opened(history);
  box.write(USER, `${box.text(USER)}\n`);
  for (const { before } of changesIn(history)) {
    await undo(box);
    assert.equal(box.text(USER), `${before[USER]}\n`);
  }
});

test(
  "0.1.0: an uninstall is undone after the install before it has left the journal",
  async () => {
    for (const title of ["install-no-file", "install-blank-file", "install-empty-object"]) {
      using box = opened(HISTORIES[title]);
      box.remove(`${JOURNAL}/000001.json`);
      await undo(box, 2);
      assertFiles(box, [USER], HISTORIES[title].steps[1].before);
    }
  },
);

test(
  "0.1.0: a new change takes the next number, and is undone ahead of the old ones",
  () => {
    const history = HISTORIES["switch-several-files"];
    using box = opened(history);
    assert.equal(box.json(["disable", box.idOf("test")]).change, 7);
    assert.deepEqual([1, 2, 3].map(() => box.json(["undo"]).id), [7, 4, 1]);
    assertFiles(box, Object.keys(history.files), history.steps[0].before);
  },
);

test("0.1.0: an install whose backup is empty can still be uninstalled", async () => {
  const history = HISTORIES["install-empty-object"];
  using box = opened(history);
  await undo(box, 2);
  box.write(`${JOURNAL}/000001.backup`, "");
  assert.ok((await library.uninstall(box.options)).changed);
  assert.deepEqual(hooksIn(box.text(USER)), []);
  assert.notEqual(box.text(USER), "");
});

test(
  "0.1.0: a cut backup of an uninstall is refused with no record of the install",
  async () => {
    using box = opened(HISTORIES["install-moved-binary"]);
    for (const change of [1, 2]) box.remove(`${JOURNAL}/00000${change}.json`);
    const backup = `${JOURNAL}/000003.backup`;
    box.write(backup, box.text(backup).trimEnd());
    await assert.rejects(undo(box, 3), /000003\.backup: it is damaged/);
  },
);

/** The tests here swap settings about, which the watch duly reports. */
const noticesIn = async (box, folder = box.options.folder) =>
  (await library.sessionStart({ ...box.options, folder })).notices
    .filter((notice) => !notice.endsWith("diff --latest")).join("\n");

async function pluginUpdated(box) {
  const files = installedPlugins({ p: on("Stop", "lint", "test").hooks }, "2.0.0");
  for (const entry of Object.entries(files)) box.write(...entry);
  await noticesIn(box);
  return hooksIn(box.text(`${pluginRoot("p", "2.0.0")}/hooks/hooks.json`))
    .filter((hook) => hook.if).map(({ command }) => command);
}

/** What each part of the memory does: the history, a probe, its result, and that with no memory. */
const PARTS = {
  "a notice that was given is not repeated": [
    "notice-given",
    async (box) => /^Kept 2/.test(await noticesIn(box)),
    false,
    true,
  ],
  "a restored hook stays": [
    "cleanup-undone",
    async (box) => {
      await noticesIn(box);
      return box.text(USER).includes("amplihack");
    },
    true,
    false,
  ],
  "a cleanup is named when the project's copy goes": [
    "cleanup-automatic",
    async (box) => {
      box.remove(PROJECT_FILE);
      return /no longer has a working copy of 2 .* undo 1$/.test(await noticesIn(box));
    },
    true,
    false,
  ],
  "a cleanup is named in a subfolder that it left with no hooks": [
    "cleanup-by-hand",
    async (box) => {
      box.write("project/sub/file", "");
      return /^No amplihack hooks run here.* undo 1$/.test(
        await noticesIn(box, `${box.root}/project/sub`),
      );
    },
    true,
    false,
  ],
  "a plugin's hook stays off after an update": ["switch-plugin", pluginUpdated, ["lint"], []],
};

/** Makes a write to the state that concerns none of the parts, in a folder of its own. */
async function splitMemory(box) {
  const settings = box.bytes(USER);
  box.write(USER, on("Stop", "amplihack-hooks unrelated"));
  box.write("other/.claude/settings.json", on("Stop", "amplihack-hooks other"));
  await noticesIn(box, `${box.root}/other`);
  box.write(USER, settings);
  assert.ok(!box.exists(MEMORY));
}

for (const [what, [title, probe, remembered, forgotten]] of Object.entries(PARTS)) {
  test(`0.1.0 memory: ${what}, before and after the first write splits it`, async () => {
    const results = [];
    for (const prepare of [() => {}, splitMemory, (box) => box.remove(MEMORY)]) {
      using box = opened(HISTORIES[title]);
      await prepare(box);
      results.push(await probe(box));
    }
    assert.deepEqual(results, [remembered, remembered, forgotten]);
  });
}

for (const [when, prepare] of Object.entries({ before: () => {}, after: splitMemory })) {
  test(
    `0.1.0 memory: an undone cleanup is forgotten and not redone, ${when} the split`,
    async () => {
      const history = HISTORIES["cleanup-automatic"];
      using box = opened(history);
      await prepare(box);
      await undo(box, 1);
      assert.equal(await noticesIn(box), "");
      assertFiles(box, [USER], history.steps[0].before);
      assert.deepEqual(box.value(`${STATE}/removals.json`).entries, []);
    },
  );

  test(
    `0.1.0 memory: undoing a plugin's switch holds past an update, ${when} the split`,
    async () => {
      for (const [change, off] of [[1, []], [3, ["lint", "test"]]]) {
        using box = opened(HISTORIES["switch-plugin"]);
        await prepare(box);
        await undo(box, change);
        assert.deepEqual(await pluginUpdated(box), off);
      }
    },
  );
}

test(
  "0.1.0 memory: one that is cut off is named, and no restored hook is removed",
  async () => {
    const history = HISTORIES["cleanup-undone"];
    using box = opened(history);
    box.write(MEMORY, box.text(MEMORY).slice(0, 40));
    assert.match(JSON.stringify(await library.sessionStart(box.options)), /memory\.json/);
    assertFiles(box, [USER], history.files);
  },
);

test("0.1.0: a stored snapshot and a baseline pass, until a script changes", async () => {
  using box = opened(HISTORIES.snapshots);
  const baseline = { ...box.options, baseline: "base.json" };
  for (const changed of [[], ["sh check.sh"]]) {
    for (const options of [box.options, baseline]) {
      const report = await library.diff(options);
      assert.deepEqual([report.added, report.removed, report.changed.map(({ action }) => action)], [
        [],
        [],
        changed,
      ]);
    }
    assert.equal((await library.audit(baseline)).unreviewed, changed.length);
    box.write("project/check.sh", "false\n");
  }
});
