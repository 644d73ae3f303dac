import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { tryHooks } from "../../../mod.ts";
import { canonical } from "../../../src/text/json.ts";
import { CLIENT_VERSION, EVENTS } from "../../../src/client/events.ts";
import { wrongPath } from "../../../src/client/protocol/input_paths.ts";
import { subjectOf } from "../../../src/client/protocol/payloads.ts";
import { refusedFields } from "../../../src/client/protocol/tool_calls.ts";
import { takeInventory } from "../../../src/inventory/inventory.ts";
import { trialOf } from "../../../src/features/try/occurrence.ts";
import { rooted } from "../../../scripts/lib/tree.ts";
import { PAYLOADS_DIR, PROMPT, readCase, savedCases } from "../../../scripts/recorder/case.ts";
import { flagsOf, posixTest, PROJECT_FILE, sandbox, USER } from "../../support/sandbox.ts";

const planned = (box, request) => tryHooks({ ...box.options, dryRun: true, ...request });

Deno.test("a whole payload names its event and tool", async () => {
  using box = sandbox({});
  const input = { hook_event_name: "PostToolUse", tool_name: "Read" };
  const { event, match } = await planned(box, { input });
  assert.deepEqual([event, match], ["PostToolUse", "Read"]);
  await assert.rejects(planned(box, { input, event: "Stop" }), /another event/);
  await assert.rejects(planned(box, { input: { hook_event_name: "Stpo" } }), /no event/);
});

Deno.test("a tool's input gets the required fields that it lacks, and no others", async () => {
  using box = sandbox({});
  const inputOf = async (match, tool_input) =>
    (await planned(box, { event: "PreToolUse", match, input: { tool_input } })).payload.tool_input;
  assert.equal((await inputOf("Write", { file_path: "a" })).content, "hello\n");
  assert.deepEqual(await inputOf("Bash", { timeout: 5 }), { timeout: 5, command: "echo hello" });
});

/** Fields that a sample has although only some occurrences do. */
const SOMETIMES = /^(prompt_id|content)$/;

/** What only the client has a use for in an Agent call's response. */
const INTERNAL = /^tool_response\.(harness|advice|resolved|tools?[US]|canContinue|usage\.)/;

/** The type at each path of a value. Lists are not looked into. */
function typesIn(value, path = []) {
  const type = value === null ? "null" : Array.isArray(value) ? "list" : typeof value;
  const members = type === "object" ? Object.entries(value) : [];
  return [
    [path.join("."), type],
    ...members.flatMap(([name, member]) => typesIn(member, [...path, name])),
  ].filter(([name]) => !INTERNAL.test(name));
}

/** Each recorded case, laid out, with a way to ask `try` for its unmasked payload. */
async function eachCase(paths, check) {
  for (const path of paths) {
    using box = sandbox(readCase(path));
    const recorded = JSON.parse(rooted(JSON.stringify(readCase(path)), box.root));
    const inventory = () => takeInventory({ ...box.session(), flags: flagsOf(recorded) });
    await check(
      recorded,
      async (request) => trialOf(await inventory(), [], request, "/scratch").payload,
    );
  }
}

const recordedPayloads = () => savedCases(PAYLOADS_DIR).flatMap((path) => readCase(path).payloads);

posixTest(
  "each sample has the fields of the client's payload, in their order and types",
  () =>
    eachCase(savedCases(PAYLOADS_DIR), async ({ payloads, client }, sampleFor) => {
      assert.equal(client, CLIENT_VERSION);
      for (const real of payloads) {
        const { hook_event_name: event, tool_input, tool_response } = real;
        if (tool_response?.type === "update") Deno.writeTextFileSync(tool_input.file_path, "");
        if (tool_response?.type === "create") rmSync(tool_input.file_path, { force: true });
        const match = real[subjectOf(event)?.[0]];
        const payload = await sampleFor({ event, match, input: tool_input && { tool_input } });
        const about = `${event} ${match}`;
        const isCompared = ([name]) =>
          event.startsWith("Subagent") || !real.agent_id || !/^agent_/.test(name);
        const [ours, theirs] = [payload, real].map((one) =>
          typesIn(one).filter(isCompared).filter(([name]) => name in real || !SOMETIMES.test(name))
        );
        const top = (types) => types.map(([name]) => name).filter((name) => !name.includes("."));
        assert.deepEqual(top(ours), top(theirs), about);
        assert.deepEqual(Object.fromEntries(ours), Object.fromEntries(theirs), about);
        for (const name of ["permission_mode", "mcp_server"]) {
          assert.deepEqual(payload[name], real[name], `${name} of ${about}`);
        }
      }
    }),
);

Deno.test("only the events that need a person or a team have no recorded payload", () => {
  const seen = recordedPayloads().map(({ hook_event_name }) => hook_event_name);
  assert.deepEqual(
    [...EVENTS.keys()].filter((event) => !seen.includes(event)),
    ["TeammateIdle", "DirectoryAdded", "Interrupt"],
  );
});

Deno.test("doctor doubts no field that the client was seen to send", () => {
  for (const real of recordedPayloads()) {
    for (const [path] of typesIn(real)) {
      const { hook_event_name: event, tool_name: tool } = real;
      assert.equal(wrongPath(event, tool, path.split(".")), undefined, `${event} ${path}`);
    }
  }
});

posixTest(
  "a call is tidied, or refused, as the client does before hooks see it",
  () =>
    eachCase([`${PAYLOADS_DIR}/tidying.json`], async ({ script, payloads }, sampleFor) => {
      const ours = new Set();
      for (const { name: match, input: tool_input } of script[PROMPT]) {
        const payload = await sampleFor({
          event: "PreToolUse",
          match,
          input: { tool_input },
        });
        const isRefused = refusedFields(match, payload.tool_input).length > 0;
        if (!isRefused) ours.add(canonical([match, payload.tool_input]));
      }
      assert.deepEqual(
        ours,
        new Set(payloads.map((one) => canonical([one.tool_name, one.tool_input]))),
      );
    }),
);

Deno.test("a project cannot choose a mode in which nobody is asked", async () => {
  const modeWith = async (defaultMode) => {
    const files = {
      [USER]: { permissions: { defaultMode: "acceptEdits" } },
      [PROJECT_FILE]: { permissions: { defaultMode } },
    };
    using box = sandbox({ files });
    return (await planned(box, { event: "Stop" })).payload.permission_mode;
  };
  assert.deepEqual(
    await Promise.all(["plan", "manual", "auto", "bypassPermissions"].map(modeWith)),
    ["plan", "default", "acceptEdits", "acceptEdits"],
  );
});

Deno.test("a call that the tool would refuse has no known answer", async () => {
  using box = sandbox({});
  const input = { tool_input: { cmd: "rm -rf build" } };
  const { unknown } = await planned(box, { event: "PreToolUse", match: "Bash", input });
  assert.match(unknown.find(({ code }) => code === "invalid-input").message, /: cmd\.$/);
});
