import assert from "node:assert/strict";
import { denoHost } from "../../src/host/deno_host.ts";
import { HOLE } from "../../src/code/facts.ts";
import { commandOf, followHandler } from "../../src/shell/conduct/command.ts";
import { conductOf } from "../../src/shell/conduct/conduct.ts";
import { startFromCode } from "../../src/shell/conduct/from_code.ts";
import { posixTest, sandbox } from "../support/sandbox.ts";

const contextIn = (cwd) => ({ host: denoHost, cwd, variables: new Map(), searchPath: "/bin" });

function follow(script, reader = conductOf) {
  using box = sandbox({ files: { "project/a.sh": script } });
  return reader({ command: "bash a.sh" }, contextIn(box.options.folder), { event: "Stop" });
}

/** The topics of the test that encloses `exit 7`, and whether that is the side of a match. */
const GUARDS = {
  'e=$(jq -r .cwd); k=$e; [ "$k" = /a ] && exit 7': ["input", true],
  'f() { [[ $1 != *rm* ]] || exit 7; }; f "$(cat)"': ["input", true],
  "if grep -q stop_hook_active; then :; else exit 7; fi": ["input repeat", false],
  'case "$(cat)" in *rm*) ;; *) exit 7;; esac': ["input", false],
  'on=${DEBUG:-}; [ -n "$on" ] && exit 7': ["environment", false],
  "has=0; if [ -f a ]; then has=1; fi; [ $has = 1 ] && exit 7": ["machine", false],
  "if ! mkdir -p logs; then exit 7; fi": ["failure", false],
  "mkdir -p logs && exit 7": ["", false],
  "own-check || exit 7": ["", false],
};

for (const [script, expected] of Object.entries(GUARDS)) {
  posixTest(`conductOf() describes the test in ${script}`, () => {
    const { topics, isMatch } = follow(script).routes.find(({ status }) => status === 7).exit.guards
      .findLast(({ isEnclosing }) => isEnclosing);
    assert.deepEqual([topics.toSorted().join(" "), isMatch], expected);
  });
}

posixTest("conductOf() lists the files that a script opens or asks about", () => {
  const { files } = follow(
    "cat /dev/stdin >log 2>/dev/null; grep -m 1 a rules; cd /; [ -f lock ]; echo a >/dev/tty",
  );
  assert.deepEqual(files.map(({ path, use, isAdrift }) => [path, use, isAdrift]), [
    ["log", "write", true],
    ["/dev/stdin", "read", false],
    ["rules", "read", true],
    ["lock", "test", false],
    ["/dev/tty", "write", false],
  ]);
});

posixTest("conductOf() tells a read of stdin from a read of a file", () => {
  const scripts = ["jq .", "read -r a", "jq . f", "jq -n 1", "echo a | grep a", "# cat"];
  assert.deepEqual(
    scripts.map((script) => follow(script).readsInput),
    [true, true, false, false, false, false],
  );
});

posixTest("conductOf() notes what is looked for, and a look at the script's own place", () => {
  const { probed, knowsItsPlace } = follow('command -v jq; which "$TOOL"; ls "${0%/*}"');
  assert.deepEqual([probed.has("jq"), probed.has(HOLE), knowsItsPlace], [true, true, true]);
  assert.equal(follow("# $0\ndate").knowsItsPlace, false);
});

posixTest("commandOf() enters no script", () => {
  const names = (reader) => follow("date", reader).invocations.map(({ name }) => name);
  assert.deepEqual([names(conductOf), names(commandOf)], [["bash", "date"], ["bash"]]);
});

posixTest("startFromCode() adds what shell text starts, and leaves the hook's answer alone", () => {
  const enter = (trace, invocation, _variables, position) => {
    if (invocation.name !== "python3") return false;
    const { code, offset, guards } = invocation;
    const command = `echo a; own-check ${HOLE} | tee log; exit 2`;
    startFromCode(trace, invocation, { code, offset, guards, command }, new Set(), position);
    return true;
  };
  const { invocations, routes, gaps } = followHandler(
    { command: "python3 a.py" },
    contextIn("/"),
    "Stop",
    enter,
  );
  assert.deepEqual(invocations.map(({ name }) => name), ["python3", "own-check", "tee"]);
  assert.deepEqual([routes.map(({ prints, status }) => [prints, status]), gaps], [[[[], 0]], []]);
});
