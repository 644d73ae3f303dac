import assert from "node:assert/strict";
import { PROJECT } from "../../../scripts/lib/process.ts";
import { sandbox, test, unwrapped } from "../../support/sandbox.ts";

/** Cut-down records of the real client, each with the files that it ran on. */
const recorded = (name) =>
  JSON.parse(Deno.readTextFileSync(`${PROJECT}/tests/fixtures/causes/${name}.json`));

function planted({ files, debug, transcript, subagent }, records = "both") {
  const box = sandbox({ files });
  const base = `home/.claude/projects/${`${box.root}/project`.replace(/[^a-zA-Z0-9]/g, "-")}/s`;
  const write = (file, lines) => lines?.length && box.write(file, `${lines.join("\n")}\n`);
  if (records !== "transcript") write("home/.claude/debug/s.txt", debug);
  if (records !== "debug") {
    box.write(`${base}.jsonl`, transcript.map((line) => `${line}\n`).join(""));
    write(`${base}/subagents/agent-1.jsonl`, subagent);
  }
  return box;
}

/** Each kind of run as "count script outcome cause". */
function tallied(runs) {
  const labels = runs.map(({ command, outcome, causeCode = "" }) =>
    `${/h\d|hook|nosuchprog|ROOT/.exec(command) ?? "?"} ${outcome} ${causeCode}`.trim()
  );
  return [...Map.groupBy(labels.sort(), String)].map(([label, all]) => `${all.length} ${label}`);
}

const RESULTS = [
  "2 h1 failed invalid-output",
  "2 h2 ok unseen-output",
  "2 h3 failed exit-does-not-block",
  "2 h4 ok wrong-level",
  "2 h5 ok",
  "2 h6 failed program-not-found",
  "2 h7 failed invalid-json",
  "2 h8 ok",
];

const ALL = "both debug transcript";

const EXPECTED = [
  ["results", "both debug", ["2 h0 ok", ...RESULTS]],
  ["results", "transcript", RESULTS],
  ["denials", "both debug", ["2 h0 ok", "2 h1 blocked", "2 h2 blocked", "2 h3 ok"]],
  ["after-tool", "both debug", [
    "2 h0 ok",
    "2 h1 blocked",
    "2 h2 blocked",
    "2 h3 ok unseen-output",
    "2 h4 failed wrong-event-name",
    "2 h5 timeout timeout",
  ]],
  ["filtered", "both", [
    "2 h0 failed invalid-output",
    "2 h1 ok",
    "2 h2 failed exit-does-not-block",
  ]],
  ["async", "both", [
    "2 h0 background async-cannot-block",
    "2 h1 failed program-not-found",
    "2 h2 failed failed",
  ]],
  ["async", "debug", ["2 h0 background", "2 h1 background", "2 h2 background"]],
  ["session-end", "both", [
    "1 h0 ok",
    "1 h1 failed failed",
    "1 h2 timeout timeout",
    "1 h3 failed invalid-output",
    "1 h4 ok",
    "1 h5 failed program-not-found",
    "1 h6 failed cannot-block",
  ]],
  ["unstarted", "both", ["3 ROOT failed unstarted", "3 nosuchprog failed unstarted"]],
  ["unstarted", "debug", [
    "2 ? failed unstarted",
    "1 ROOT failed unstarted",
    "3 nosuchprog failed unstarted",
  ]],
  ["loop", ALL, ["4 h0 blocked", "5 h0 blocked stop-loop", "9 h1 ok"]],
  ["context-loop", ALL, ["4 h0 ok", "5 h0 ok stop-loop"]],
  ["subagent-loop", "both transcript", ["4 h0 blocked", "5 h0 blocked stop-loop"]],
  ["subagent-loop", "debug", ["8 h0 blocked", "1 h0 blocked stop-loop"]],
  ["one-refusal", ALL, ["1 hook blocked", "1 hook ok"]],
  ["redacted", "both debug", ["1 h0 ok", "1 h1 blocked"]],
  ["redacted", "transcript", ["1 ? blocked", "1 h0 ok"]],
  ["twice-recorded", ALL, ["1 h0 failed cannot-block", "1 h1 failed cannot-block"]],
  ["on-failure", "both debug", ["1 h0 timeout timeout", "1 h1 blocked invalid-output"]],
  ["held-open", ALL, ["1 hook blocked output-held-open"]],
  ["prompt-block", ALL, ["1 hook blocked"]],
  ["plugin", "both transcript", ["1 ROOT failed unstarted"]],
  ["missing-file", ALL, ["1 hook failed missing-file"]],
  ["missing-file-in-reason", ALL, ["1 hook blocked", "1 hook ok"]],
  ["batch-block", ALL, ["1 hook blocked", "1 hook ok"]],
  ["compaction-block", "both debug", ["1 hook blocked"]],
  ["compaction-exit-2", "both debug", ["1 hook blocked", "1 hook ok"]],
  ["outside-a-turn", "both debug", [
    "2 h0 ok",
    "2 h1 failed failed",
    "2 h2 cancelled cancelled",
    "2 nosuchprog failed unstarted",
  ]],
];

for (const [name, sources, expected] of EXPECTED) {
  test(`log gives each run its outcome and cause: ${name}, from ${sources}`, () => {
    for (const records of sources.split(" ")) {
      using box = planted(recorded(name), records);
      const { runs, sessions, loops } = box.json(["log"]);
      assert.deepEqual(tallied(runs), expected, records);
      assert.equal(sessions[0].skippedLines, 0);
      assert.deepEqual(loops.map(({ times }) => times), name.endsWith("loop") ? [9] : []);
    }
  });
}

test("--failed and --stats count a success whose output was lost", () => {
  using box = planted(recorded("results"));
  assert.deepEqual(
    tallied(box.json(["log", "--failed"]).runs),
    RESULTS.filter((line) => !line.endsWith("ok")),
  );
  const { stats } = box.json(["log", "--stats"]);
  assert.equal(stats.reduce((sum, { failures }) => sum + failures, 0), 12);
  assert.match(unwrapped(box.run(["log"]).stdout), /Exit 1 does not block; exit 2 does\. Exit 2,/);
});

test("the text names a hook that loops", () => {
  using box = planted(recorded("loop"));
  assert.match(
    unwrapped(box.run(["log"]).stdout),
    new RegExp(`Stop hook ${box.idOf("h0.sh")} loops: it refused 9 .*stop_hook_active`),
  );
});

test("--event and --match narrow the runs, and a misspelt event is refused", () => {
  using box = planted(recorded("unstarted"));
  const events = (...args) => box.json(["log", ...args]).runs.map(({ event }) => event);
  assert.deepEqual(events("--event", "Stop"), ["Stop", "Stop"]);
  assert.deepEqual(events("--match", "Bash"), ["PreToolUse", "PreToolUse"]);
  assert.deepEqual(events("--match", "Edit"), []);
  assert.deepEqual(events("--event", "SessionEnd", "--match", "clear"), []);
  assert.equal(events("--event", "SessionEnd", "--match", "other").length, 2);
  const { code, stderr } = box.run(["log", "--event", "PreTooluse"]);
  assert.deepEqual([code, stderr.includes("PreToolUse")], [2, true]);
});

test("only --verbose shows stderr, which is bounded, masked and escaped", () => {
  const said = `oops \\u001b[31m API_TOKEN=hunter2hunter2 ${"long ".repeat(5000)}`;
  const { files, debug, transcript } = recorded("results");
  const louder = (lines) => lines.map((line) => line.replace("oops", said));
  for (const records of ALL.split(" ")) {
    using box = planted({ files, debug: louder(debug), transcript: louder(transcript) }, records);
    for (const args of [[], ["--json"]]) {
      assert.doesNotMatch(box.run(["log", ...args]).stdout, /\boops|nosuchprog|warn|\{bad/);
      const { stdout } = box.run(["log", "--verbose", ...args]);
      assert.match(stdout, /oops \\u001b\[31m API_TOKEN=/);
      assert.ok(!/hunter2|\{bad|validation/.test(stdout) && stdout.length < 20_000);
    }
  }
});

test("a long session's runs are each counted once, even if they share one timestamp", () => {
  for (const step of [0, 10]) {
    const times = Array.from({ length: 5000 }, (_, at) => new Date(1e12 + at * step).toISOString());
    const attachment = { type: "hook_success", hookName: "Stop", command: "h0", exitCode: 0 };
    using box = planted({
      debug: times.map((time) => `${time} [DEBUG] Hooks: Stop [h0] finished with status 0 (1ms)`),
      transcript: times.map((timestamp) => JSON.stringify({ timestamp, attachment })),
    });
    assert.equal(box.json(["log", "--stats"]).stats[0].count, 5000);
  }
});

test("a run keeps its exact time, across minutes and before 1970", () => {
  const times = [-60_001, -1, 0, 7, 59_999, 60_000, 1e12 + 9050].map((ms) =>
    new Date(ms).toISOString()
  );
  using box = planted({
    debug: times.map((time) => `${time} [DEBUG] Hooks: Stop [h0] finished with status 0 (1ms)`),
  }, "debug");
  assert.deepEqual(box.json(["log"]).runs.map(({ time }) => time), times);
  const shown = box.run(["log"], { env: { TZ: "UTC" } }).stdout.match(/^\d\d:\S+/gm);
  assert.deepEqual(shown?.map((clock) => clock.slice(-2)), times.map((time) => time.slice(17, 19)));
});

test("prompt and mcp_tool hooks are found in the inventory, and fail in their own ways", () => {
  for (const records of ["both", "transcript"]) {
    using box = planted(recorded("not-commands"), records);
    const { runs, summary } = box.json(["log", "--event", "Stop"]);
    assert.deepEqual(runs.map(({ command, causeCode }) => [command, causeCode]).sort(), [
      ["Is h0 fine?", "invalid-answer"],
      ["gone say", "server-not-connected"],
      ["s other", "unseen-output"],
      ["s say", "unseen-output"],
    ], records);
    assert.deepEqual([summary.notInInventory, box.json(["log"]).runs.length], [[], 8]);
  }
});

test("a prompt hook that fails in any other way is not told to exit 2", () => {
  const { files, transcript } = recorded("not-commands");
  const reworded = transcript.map((line) => line.replace("JSON validation failed", "No answer"));
  using box = planted({ files, transcript: reworded }, "transcript");
  const runs = box.json(["log"]).runs.filter(({ command }) => command === "Is h0 fine?");
  assert.deepEqual(runs.map(({ causeCode }) => causeCode), ["failed", "failed"]);
});

test("a script that `set -e` ended is not told to exit 2", () => {
  using box = planted(recorded("results"));
  box.write("project/h3.sh", "set -eu\ngit status\n");
  assert.ok(tallied(box.json(["log"]).runs).includes("2 h3 failed stopped-on-error"));
});

test("a cancelled SessionEnd hook is told of the wait, and what lengthens it", () => {
  using box = planted(recorded("session-end"));
  const { cause, remedy } = box.json(["log"]).runs.find(({ outcome }) => outcome === "timeout");
  assert.match(`${cause} ${remedy}`, /1\.5 s.*CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS/);
});

test("--stats gives no shares of a partial record, and names the hooks that it lacks", () => {
  using partial = planted(recorded("results"), "transcript");
  const unseen = (box, ...args) =>
    box.json(["log", "--stats", ...args]).unseen.map(({ name }) => name);
  assert.deepEqual([unseen(partial), unseen(partial, "--event", "Stop")], [["h0.sh"], []]);
  const { stdout } = partial.run(["log", "--stats"]);
  assert.match(stdout, /in silence.*h0\.sh.*hookwarden try/s);
  assert.doesNotMatch(stdout, /%|share/);
  using complete = planted(recorded("results"));
  assert.deepEqual(unseen(complete), []);
  assert.match(complete.run(["log", "--stats"]).stdout, /share.*%/s);
});

test("--stats counts the characters for the model once, from either record", () => {
  const sent = (name, records) => {
    using box = planted(recorded(name), records);
    return box.json(["log", "--stats"]).stats.reduce((sum, row) => sum + row.toModelChars, 0);
  };
  const sums = (name) => ALL.split(" ").map((records) => sent(name, records));
  assert.deepEqual(sums("context-loop"), Array(3).fill(9 * "again".length));
  // A prompt's reason goes to the user.
  assert.deepEqual(sums("prompt-block"), [0, 0, 0]);
  assert.ok(sent("redacted", "transcript") > 0);
});
