import assert from "node:assert/strict";
import { undoChange } from "../../mod.ts";
import { denoHost } from "../../src/host/deno_host.ts";
import { attempt } from "../../src/host/errors.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { startSession } from "../../src/features/session_hook.ts";
import { ALL, FAILED, machine, REMOVED, UNCONFIRMED } from "../support/amplihack.ts";
import { systemError, watchedHost } from "../support/hosts.ts";
import { finished, isRoot, posixTest, program, sandbox, STATE, USER } from "../support/sandbox.ts";

const BOTH = machine({ model: "opus", ...ALL }, ALL);
const CLEANED = '{\n  "model": "opus",\n  "hooks": {}\n}\n';

async function noticesOn(box, host) {
  return (await startSession(await box.machine(host), {})).notices;
}

for (const isLasting of [false, true]) {
  Deno.test(`with call N failing ${isLasting ? "from then on" : "once"}, for every N, the file is whole and the notice true`, async () => {
    const outcomes = new Set();
    for (let failAt = 1, wasHit = true; wasHit; failAt++) {
      using box = sandbox(BOTH);
      const before = box.text(USER);
      // Opening the session makes two calls, whose failure is the caller's to report.
      let calls = -2;
      const host = watchedHost(() => {
        if (++calls === failAt || (isLasting && calls > failAt)) throw systemError("EIO");
      });
      const notices = await noticesOn(box, host);
      wasHit = calls >= failAt;
      const after = box.text(USER);
      assert.ok(after === before || after === CLEANED, `call ${failAt} left a mixture`);
      if (after === before) assert.ok(!notices.includes(REMOVED), `call ${failAt} claimed success`);
      else {
        assert.ok(
          notices[0] === REMOVED || notices[0] === UNCONFIRMED,
          `call ${failAt}: ${notices}`,
        );
        await undoChange(box.options);
        assert.equal(box.text(USER), before, `call ${failAt} left nothing to undo`);
      }
      if (!isLasting) assert.deepEqual(box.names("home/.claude"), ["settings.json"]);
      outcomes.add(notices[0]);
    }
    for (const notice of [REMOVED, FAILED, UNCONFIRMED]) assert.ok(outcomes.has(notice), notice);
  });
}

posixTest(
  "the backup and the new text are on disk before the rename, and are read back after it",
  async () => {
    using box = sandbox(BOTH);
    const steps = [];
    const fileOf = (path) => path.replace(/.*\/\.?|\.hookwarden-\w+/g, "");
    await noticesOn(box, watchedHost((name, path) => steps.push(`${name} ${fileOf(path)}`)));
    const from = steps.indexOf("create 000001.backup");
    assert.deepEqual(
      steps.slice(from).filter((step) => /^(sync|rename|read )/.test(step)).slice(0, 10),
      [
        "sync 000001.backup",
        "sync 000001.json.tmp",
        "rename 000001.json.tmp",
        "sync settings.json.tmp",
        "sync removals.json.tmp",
        "rename removals.json.tmp",
        "read settings.json",
        "rename settings.json.tmp",
        "sync claude",
        "read settings.json",
      ],
    );
  },
);

Deno.test("short writes are completed, and a full disk leaves the file and its folder as they were", async () => {
  for (const room of [Infinity, 4000, 100]) {
    using box = sandbox(BOTH);
    const before = box.text(USER);
    let left = room;
    const create = (path) => {
      const file = denoHost.files.create(path);
      const write = (bytes) => {
        if ((left -= path.endsWith(".tmp") ? 1000 : 1) < 0) throw systemError("ENOSPC");
        return file.write(bytes.subarray(0, 7));
      };
      return { ...file, write };
    };
    const notices = await noticesOn(box, { ...denoHost, files: { ...denoHost.files, create } });
    assert.deepEqual(
      [notices, box.text(USER)],
      room === Infinity ? [[REMOVED], CLEANED] : [[FAILED], before],
    );
    assert.deepEqual(box.names("home/.claude"), ["settings.json"]);
  }
});

Deno.test("another program's write, made at any step before the last comparison, survives", async () => {
  for (let writeAt = 1, isPast = false; !isPast; writeAt++) {
    using box = sandbox(BOTH);
    let calls = 0;
    let isTempWritten = false;
    const host = watchedHost((name, path) => {
      isTempWritten ||= name === "close" && path.endsWith(".tmp");
      if (++calls !== writeAt) return;
      box.write(USER, { ...box.value(USER), theme: "dark" });
      isPast = isTempWritten && name === "read";
    });
    assert.deepEqual(await noticesOn(box, host), [REMOVED]);
    assert.deepEqual(box.value(USER), { model: "opus", hooks: {}, theme: "dark" });
  }
});

Deno.test("a program that never stops writing wins, and leaves no journal entry", async () => {
  using box = sandbox(BOTH);
  let edits = 0;
  const host = watchedHost((name, path) => {
    if (name === "create" && path.endsWith(".tmp")) {
      box.write(USER, { ...box.value(USER), edits: ++edits });
    }
  });
  assert.deepEqual(await noticesOn(box, host), [FAILED]);
  assert.equal(box.value(USER).edits, edits);
  assert.deepEqual(box.names(`${STATE}/journal`), []);
});

Deno.test("a busy rename is retried on Windows only, and never becomes a write in place", async () => {
  for (
    const [platform, failures, notice] of [["windows", 2, REMOVED], ["windows", 99, FAILED], [
      "linux",
      1,
      FAILED,
    ]]
  ) {
    using box = sandbox(BOTH);
    const before = box.text(USER);
    let left = failures;
    const refuse = (name) => {
      if (name === "rename" && left-- > 0) throw systemError("EBUSY");
    };
    const { session } = await box.machine(watchedHost(refuse, { sleep: () => Promise.resolve() }));
    const { notices } = await startSession(
      new Machine({ ...session, host: { ...session.host, platform } }),
      {},
    );
    assert.deepEqual([notices, box.text(USER)], [[notice], notice === REMOVED ? CLEANED : before]);
  }
});

Deno.test("the client's lock folder is waited for, and amplihack's lock file is not", async () => {
  for (const [lock, waits] of [[`${USER}.lock/x`, true], [`${USER}.lock`, false]]) {
    using box = sandbox(BOTH);
    box.write(lock, "");
    let waited = 0;
    const sleep = (ms) => Promise.resolve(void (waited += ms));
    assert.deepEqual(await noticesOn(box, { ...denoHost, sleep }), [REMOVED]);
    assert.equal(waited, waits ? 500 : 0);
    assert.ok(box.exists(lock));
  }
});

posixTest("a link stays a link, and the mode and owner stay as they were", () => {
  for (const mode of [0o600, 0o664]) {
    const more = {
      files: { "dotfiles/claude.json": ALL },
      symlinks: { [USER]: "../../dotfiles/claude.json" },
    };
    using box = sandbox(machine(undefined, ALL, more));
    box.chmod("dotfiles/claude.json", mode);
    if (isRoot) Deno.chownSync(`${box.root}/dotfiles/claude.json`, 1234, 1234);
    assert.equal(box.start(), REMOVED);
    const info = Deno.statSync(`${box.root}/${USER}`);
    assert.ok(Deno.lstatSync(`${box.root}/${USER}`).isSymlink);
    assert.deepEqual([info.mode & 0o777, info.uid], [mode, isRoot ? 1234 : Deno.uid()]);
  }
});

const REFUSALS = {
  "is read-only": [(box) => box.chmod(USER, 0o444), /read-only/],
  "has a hard link": [
    (box) => Deno.linkSync(`${box.root}/${USER}`, `${box.root}/twin`),
    /hard link/,
  ],
  "holds bytes that are not UTF-8": [
    (box) =>
      box.write(
        USER,
        box.bytes(USER).map((byte, index) =>
          index === box.text(USER).indexOf("opus") ? 0xe9 : byte
        ),
      ),
    /not valid text/,
  ],
  "cannot be backed up": [(box) => box.write(`${STATE}/journal`, ""), /Cannot write to/],
  "has no state folder": [(box) => box.write("home/.local/state", ""), /Cannot write to/],
};

for (const [situation, [arrange, why]] of Object.entries(REFUSALS)) {
  posixTest(`a global file that ${situation} stays whole, with an honest message`, () => {
    using box = sandbox(BOTH);
    arrange(box);
    const before = box.bytes(USER);
    assert.equal(box.start(), FAILED);
    const { code, stderr } = box.run(["cleanup"]);
    assert.equal(code, 1);
    assert.match(stderr, why);
    assert.deepEqual(box.bytes(USER), before);
  });
}

posixTest("backups hold the exact bytes, are owner-only, and are bounded", async () => {
  using box = sandbox(BOTH);
  const before = box.text(USER);
  for (let round = 0; round < 25; round++) {
    box.write(USER, before);
    await noticesOn(box);
  }
  const names = box.names(`${STATE}/journal`);
  assert.equal(names.length, 40);
  assert.equal(box.text(`${STATE}/journal/${names[0]}`), before);
  const modeOf = (name) => Deno.statSync(`${box.root}/${STATE}/${name}`).mode & 0o777;
  assert.deepEqual([".", "journal", `journal/${names[0]}`, "removals.json"].map(modeOf), [
    0o700,
    0o700,
    0o600,
    0o600,
  ]);
});

Deno.test("of twelve simultaneous runs, exactly one claims the removal", async () => {
  using box = sandbox(BOTH);
  const children = Array.from({ length: 12 }, () => box.spawn(["session-start"]));
  const results = (await Promise.all(children.map((child) => child.output()))).map(finished);
  assert.deepEqual(results.map(({ stdout }) => stdout).filter(Boolean), [
    `${JSON.stringify({ systemMessage: REMOVED })}\n`,
  ]);
  assert.equal(box.text(USER), CLEANED);
});

posixTest(
  "a kill at any moment leaves the file whole, and the next run finishes the job",
  async () => {
    const settings = { model: "opus", ...ALL, _filler: "x".repeat(1_000_000) };
    using box = sandbox(machine(settings, ALL));
    const before = box.text(USER);
    const started = performance.now();
    assert.equal(box.start(), REMOVED);
    const [duration, after] = [performance.now() - started, box.text(USER)];
    for (let round = 0; round < (program.isCompiled ? 30 : 10); round++) {
      box.write(USER, before);
      const child = box.spawn(["session-start"]);
      // Multiples of the golden ratio spread the kills evenly over the later part of a run.
      const timer = setTimeout(
        // The run may be over by then.
        () => attempt(() => child.kill("SIGKILL")),
        duration * (0.4 + 0.6 * (round * 0.618 % 1)),
      );
      await child.output();
      clearTimeout(timer);
      const left = box.text(USER);
      assert.ok(left === before || left === after);
      assert.equal(box.start(), left === before ? REMOVED : "");
      assert.ok(box.text(USER) === after);
      assert.deepEqual(box.names("home/.claude"), ["settings.json"]);
    }
  },
);
