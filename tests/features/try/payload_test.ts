import assert from "node:assert/strict";
import { tryHooks } from "../../../mod.ts";
import { sandbox } from "../../support/sandbox.ts";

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
