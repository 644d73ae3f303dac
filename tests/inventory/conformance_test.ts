import assert from "node:assert/strict";
import { parseArgs } from "node:util";
import { inventory } from "../../mod.ts";
import { baseName } from "../../src/host/paths.ts";
import { CLIENT_VERSION } from "../../src/client/events.ts";
import { list } from "../../src/features/list/list.ts";
import { windowsMachine } from "../support/windows.ts";
import { rooted } from "../../scripts/lib/tree.ts";
import { readCase, savedCases, scriptOf } from "../../scripts/recorder/case.ts";
import { canLayOut, isPosix, program, sandbox, test } from "../support/sandbox.ts";

/** Each firing of an event in the case's session, as [event, the value that matchers see]. */
function occurrencesIn(recorded) {
  const calls = Object.values(scriptOf(recorded)).flat();
  return [
    ["SessionStart", "startup"],
    ["UserPromptSubmit"],
    ["Stop"],
    ["SessionEnd", "other"],
    ...calls.flatMap(({ name }) => [["PreToolUse", name], ["PostToolUse", name]]),
    ...calls.filter(({ name }) => name === "Agent").map((
      { input },
    ) => ["SubagentStop", input.subagent_type]),
  ];
}

function clientFlags(args) {
  const [one, many, flag] = [{ type: "string" }, { type: "string", multiple: true }, {
    type: "boolean",
  }];
  const options = {
    settings: one,
    "setting-sources": one,
    agent: one,
    agents: one,
    "plugin-dir": many,
    "add-dir": many,
    bare: flag,
    "safe-mode": flag,
    restricted: flag,
  };
  const { values } = parseArgs({ args, options });
  return {
    ...values,
    settingSources: values["setting-sources"]?.split(","),
    pluginDirs: values["plugin-dir"],
    addDirs: values["add-dir"],
    safeMode: values["safe-mode"],
  };
}

/** Asks the binary if there is one. Starting the source a thousand times would take minutes. */
async function hooksFor(box, args, event, match) {
  if (program.isCompiled) {
    return box.hooks("--event", event, ...match ? ["--match", match] : [], ...args);
  }
  const flags = clientFlags(args.map((arg) => rooted(arg, box.root)));
  return (await inventory({ ...box.options, flags, event, match })).hooks;
}

async function assertAgrees(recorded, isWindows, hooksAt) {
  const answers = new Map();
  let sure = [];
  const open = new Set();
  for (const [event, value] of occurrencesIn(recorded)) {
    const key = `${event} ${value}`;
    if (!answers.has(key)) {
      answers.set(key, await hooksAt(event, value));
    }
    for (const { status, when = {}, command, args } of answers.get(key)) {
      const owner = when.skill ?? when.agent;
      if (
        status === "off" || status === "merged" || (owner && !recorded.invoked?.includes(owner))
      ) continue;
      const mark = (args ?? command.replaceAll("'", "").split(" ")).at(-1);
      const line = `${event.endsWith("ToolUse") ? `${event}:${value}` : event} ${mark}`;
      if (when.if) open.add(line);
      else sure.push(line);
    }
  }
  let fired = (isWindows && recorded.firedOnWindows || recorded.fired).filter((line) =>
    !open.has(line) || sure.includes(line)
  );
  // How often a skill's hook fires depends on the order of the calls.
  if (recorded.invoked) [sure, fired] = [sure, fired].map((lines) => [...new Set(lines)]);
  assert.deepEqual(sure.sort(), fired.sort(), recorded.about);
  assert.equal(recorded.client, CLIENT_VERSION);
}

for (const path of savedCases()) {
  const recorded = readCase(path);
  const { files, git, args = [], cwd = "project" } = recorded;
  test(`list agrees with the client: ${baseName(path)}`, async () => {
    using box = sandbox(recorded);
    await assertAgrees(recorded, !isPosix, (event, match) => hooksFor(box, args, event, match));
  }, canLayOut(recorded));
  // These are the cases in which the Windows client may differ. Wine has no git to lay some out.
  if (!git?.length && !recorded.firedOnWindows) continue;
  test(`list agrees with the Windows client: ${baseName(path)}`, async () => {
    using box = windowsMachine(JSON.parse(rooted(JSON.stringify(files), "C:")), {
      git,
      cwd: `C:/${cwd}`,
    });
    const flags = clientFlags(args.map((arg) => rooted(arg, "C:")));
    await assertAgrees(
      recorded,
      true,
      async (event, match) => (await box.ask(list, { flags, event, match })).hooks,
    );
  }, isPosix && canLayOut(recorded));
}
