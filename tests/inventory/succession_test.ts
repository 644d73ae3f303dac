import assert from "node:assert/strict";
import { predecessors, traitsOf } from "../../src/inventory/succession.ts";

function lineup(hooks) {
  return new Map(hooks.map((hook, index) => {
    const { event = "PreToolUse", matcher, ...fields } = hook.command ? hook : { command: hook };
    const entry = { event, matcher, handler: { type: "command", ...fields } };
    return [index, traitsOf({ id: JSON.stringify(entry), entry })];
  }));
}

/** The old hooks, the new ones, and the place of each new one's predecessor. */
const UPDATES = {
  "a field is added": [["a", "b"], [{ command: "b", shell: "powershell" }, "a"], [1, 0]],
  "the wrapper changes": [["sh a.sh", "sh b.sh"], ['bash "b.sh"', "env X=1 ./a.sh"], [1, 0]],
  "the author's id outweighs the script": [
    [{ id: "one", command: "sh a.sh" }, { id: "two", command: "sh b.sh" }],
    [{ id: "two", command: "sh a.sh" }],
    [1],
  ],
  "one script under several rules gets a new wrapper": [
    [{ command: "sh a.sh", if: "Bash(a)" }, { command: "sh a.sh", if: "Bash(b)" }],
    [{ command: "bash a.sh", if: "Bash(b)" }, { command: "bash a.sh", if: "Bash(a)" }],
    [1, 0],
  ],
  "a script that a sibling shares is no sign": [
    ["sh a.sh --lint", "sh a.sh --guard"],
    ["sh a.sh --guard", "sh a.sh --audit"],
    [1, undefined],
  ],
  "one script under another id and matcher is another hook": [
    [{ id: "pre:bash", matcher: "Bash", command: "sh a.sh --bash" }],
    [{ id: "pre:edit", matcher: "Edit", command: "sh a.sh --edit" }],
    [undefined],
  ],
  "a hook is split in two": [
    [{ matcher: "Edit|Write", command: "a" }],
    [{ matcher: "Edit", command: "a" }, { matcher: "Write", command: "a" }],
    [undefined, undefined],
  ],
  "a command moves to another event": [["a"], [{ event: "Stop", command: "a" }], [undefined]],
};

for (const [what, [old, now, expected]] of Object.entries(UPDATES)) {
  Deno.test(`predecessors: ${what}`, () => {
    const paired = predecessors(lineup(old), lineup(now));
    assert.deepEqual(now.map((_, index) => paired.get(index)), expected);
  });
}
