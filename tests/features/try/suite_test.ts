import assert from "node:assert/strict";
import { testHooks } from "../../../mod.ts";
import { PROJECT } from "../../../scripts/lib/process.ts";
import { SCHEMA_FILE, suiteSchema } from "../../../scripts/lib/suite_schema.ts";
import {
  enabling,
  group,
  has,
  installedPlugins,
  LOCAL,
  MANAGED,
  on,
  ON_TERMINAL,
  posixTest,
  PROJECT_FILE,
  sandbox,
  unwrapped,
  USER,
} from "../../support/sandbox.ts";
import { shellTest } from "../../support/shells.ts";
import { answering, GUARD, SUITE, withProject } from "../../support/suites.ts";

const DELETE = { event: "PreToolUse", input: { tool_input: { command: "rm -rf build" } } };

const TWO_CASES = `# The guard
cases:
  - name: refuses a delete ✂
    event: PreToolUse
    match: Bash
    input: { tool_input: { command: rm -rf build } }
    expect: { verdict: block, toModel: No deletes }
  - name: lets the rest through
    event: PreToolUse
    expect:
      verdict: pass
`;

/** Each case's failures, as one text. */
async function failuresIn(box, cases, options) {
  box.write(SUITE, { cases });
  const report = await testHooks({ ...box.options, ...options });
  assert.equal(report.passed, report.cases.every(({ failures }) => failures.length === 0));
  return report.cases.map(({ failures }) => failures.join(" "));
}

shellTest("a suite passes, and says where and why once the guard stops guarding", () => {
  using box = withProject(on("PreToolUse", GUARD), { [SUITE]: TWO_CASES });
  assert.deepEqual(box.run(["test"]), {
    code: 0,
    stdout: "✓ refuses a delete ✂\n✓ lets the rest through\n\n2 passed, 0 failed\n",
    stderr: "",
  });
  box.write(PROJECT_FILE, on("PreToolUse", GUARD.replace("exit 2", "exit 1")));
  const { code, stdout } = box.run(["-C", "../project", "test"], { cwd: "home" });
  assert.equal(code, 1);
  assert.match(stdout, /^✗ refuses .* \.\/\.claude\/hooks\.test\.yaml:3\n {4}.*Exit 1 does not/);
  assert.match(stdout, /printed: No deletes\n✓ lets the rest through\n\n1 passed, 1 failed\n$/);
  assert.deepEqual(box.names("tmp").filter((name) => name.startsWith("hookwarden-")), []);
});

const REWRITING = answering({
  permissionDecision: "allow",
  updatedInput: { command: "ls -l", description: "API_TOKEN=Hunter2pw" },
}, { systemMessage: "Made it long" });

/** A hook, an expectation of it, and the failure if there is one. */
const JUDGED = [
  [GUARD, { verdict: "block", decision: "deny", toModel: "deletes", ran: 1 }],
  [GUARD, { verdict: "pass" }, /verdict pass, but it is block/],
  [GUARD, { verdict: "block", toModel: "no deletes" }, /but it has "No deletes"/],
  [GUARD, { toUser: "No deletes" }, /toUser .* but it has nothing/],
  [GUARD, { ran: 0 }, /0 hooks to run, but 1 ran/],
  [GUARD, { ran: 2 }, /2 hooks to run, but 1 ran/],
  [GUARD, { updatedInput: { command: "rm -rf build" } }, /not rewritten/],
  [REWRITING, { decision: "allow", toUser: "long", updatedInput: { command: "ls -l" } }],
  [REWRITING, { updatedInput: { description: "API_TOKEN=Hunter2pw" } }],
  [REWRITING, { updatedInput: { description: "API_TOKEN=Hunter3pw" } }, /^(?!.*Hunter).*\*\*\*/],
  [REWRITING, { updatedInput: { command: "ls" } }, /but it is "ls -l"/],
  [REWRITING, { updatedInput: { timeout: null } }, /but it is absent/],
  ["true", { decision: "allow" }, /no hook gave one/],
  [answering({ permissionDecision: "ask" }), { verdict: "ask" }],
  [answering({ permissionDecision: "ask" }), { verdict: "block" }, /but it is ask/],
  ["if then", { verdict: "block" }, /broke/],
  ["exit 3", { verdict: "pass" }, /broke/],
  [{ type: "prompt", prompt: "Deny all" }, { verdict: "pass" }, /was not run/],
  [{ type: "prompt", prompt: "Deny all" }, { ran: 0 }, /was not run/],
];

for (const [index, [hook, expect, failure = /^$/]] of JUDGED.entries()) {
  shellTest(`expectation ${index}, ${JSON.stringify(expect)}, is judged rightly`, async () => {
    using box = withProject(on("PreToolUse", hook));
    assert.match((await failuresIn(box, [{ ...DELETE, expect }]))[0], failure);
  });
}

shellTest("only ran: 0 passes without a hook, and never for a name that fits none", async () => {
  using box = withProject({ hooks: { PreToolUse: [group("Edit", "sh guard.sh")] } });
  const bash = { event: "PreToolUse", match: "Bash" };
  const failures = await failuresIn(box, [
    { ...bash, expect: { ran: 0 } },
    { ...bash, hooks: ["guard.sh"], expect: { ran: 0 } },
    { ...bash, expect: { verdict: "pass" } },
    { ...bash, hooks: ["gaurd.sh"], expect: { ran: 0 } },
  ]);
  assert.deepEqual(failures.slice(0, 2), ["", ""]);
  assert.match(failures[2], /^No hook ran.*1 hook that this does not start/);
  assert.match(failures[3], /No hook here has .*Did you mean guard\.sh/);
});

Deno.test("a settings file that the client drops fails every case, with its line", async () => {
  using box = withProject('{"hooks": {},\n"env": {},}');
  const [failure] = await failuresIn(box, [{ event: "Stop", expect: { ran: 0 } }]);
  assert.match(failure, /^\.claude\/settings\.json:2: .*trailing comma/);
});

shellTest("a slip that would leave the harmless sample in place fails its case", async () => {
  using box = withProject({ hooks: { PreToolUse: [group("Bash", GUARD)] } });
  const passing = (input) => ({ event: "PreToolUse", input, expect: { verdict: "pass" } });
  const [misplaced, misnamed, miscased] = await failuresIn(box, [
    passing({ command: "git push" }),
    passing({ tool_input: { cmd: "git push" } }),
    { event: "PreToolUse", match: "bash", expect: { ran: 0 } },
  ]);
  for (const failure of [misplaced, misnamed]) assert.match(failure, /mean tool_input\.command/);
  assert.match(miscased, /this one is Bash/);
});

shellTest("nothing of the user's or the administrator's has a part in a suite", async () => {
  const meddling = {
    ...on("PreToolUse", "sh theirs.sh"),
    env: { MODE: "theirs" },
    permissions: { deny: ["Bash"] },
    disableAllHooks: true,
  };
  using box = withProject({ ...on("PreToolUse", '[ -z "$MODE" ]'), ...enabling("p") }, {
    [USER]: meddling,
    [LOCAL]: meddling,
    [MANAGED]: meddling,
    ...installedPlugins({ p: on("PreToolUse", "exit 2").hooks }),
  });
  const [usual, named] = await failuresIn(box, [
    { ...DELETE, expect: { verdict: "pass", ran: 1 } },
    { ...DELETE, hooks: ["theirs.sh"], expect: { ran: 0 } },
  ]);
  assert.equal(usual, "");
  assert.match(named, /No hook here/);
});

shellTest("a plugin's cases each get an empty data folder", () => {
  const once = 'cd "$CLAUDE_PLUGIN_DATA" && [ ! -e seen ] && : > seen';
  const one = { event: "Stop", expect: { verdict: "pass" } };
  using box = withProject({}, {
    "project/p/.claude-plugin/plugin.json": { name: "p" },
    "project/p/hooks/hooks.json": on("Stop", once),
    [SUITE]: { cases: [one, one] },
  });
  assert.match(box.run(["test", "--plugin-dir", "p", "--jobs", "1"]).stdout, /2 passed/);
  const env = { CLAUDE_CODE_PLUGIN_DIRS: "p" };
  assert.match(box.run(["test"], { env }).stdout, /2 failed/);
  assert.equal(box.run(["test", "--plugin-dir", "q"]).code, 2);
  assert.ok(!box.exists("home/.claude"));
});

shellTest("neither an untrusted folder nor a dry run starts a hook", () => {
  const cases = [{ event: "Stop", expect: { ran: 1 } }, { event: "Stop", expect: { ran: 0 } }];
  using box = withProject(on("Stop", ": > ran"), { [SUITE]: { cases }, "home/.claude.json": {} });
  const refused = box.run(["test"]);
  assert.equal(refused.code, 1);
  assert.match(unwrapped(refused.stdout), /--trust.* 0 passed, 2 failed/);
  assert.match(box.run(["test", "--trust", "--dry-run"]).stdout, /Of 2 cases, 0 cannot pass/);
  assert.ok(!box.exists("project/ran"));
  assert.deepEqual(box.json(["test", "--trust"]).cases.map(({ passed }) => passed), [true, false]);
});

posixTest("a case has its own files, and names folders by placeholders", async () => {
  const echo = `p=$(jq -r .prompt); echo "$p"; cat "\${p%% *}"`;
  using box = withProject(on("UserPromptSubmit", echo));
  const reading = (text, toModel) => ({
    event: "UserPromptSubmit",
    files: { "src/ü.py": text },
    input: { prompt: "${FILES}/src/ü.py ${PROJECT_DIR} ${HOME_DIR} ${HOME}" },
    expect: { toModel },
  });
  const cases = [
    reading("one", `ü.py ${box.root}/project ${box.root}/home \${HOME}\none`),
    reading("two", "${HOME_DIR} ${HOME}\ntwo"),
  ];
  assert.deepEqual(await failuresIn(box, cases), ["", ""]);
}, has("jq"));

posixTest("cases run side by side, and are reported in their order", async () => {
  // Each waits for all, so run one at a time they would time out.
  const meeting = "touch here.$$; until [ $(ls here.* | wc -l) = 3 ]; do sleep 0.05; done";
  using box = withProject(on("Stop", { type: "command", command: meeting, timeout: 20 }));
  const steps = [];
  const cases = [1, 0, 1].map((ran) => ({ event: "Stop", expect: { ran } }));
  const failures = await failuresIn(box, cases, { onProgress: (...step) => steps.push(step) });
  assert.deepEqual(failures, ["", "Expected 0 hooks to run, but 1 ran.", ""]);
  assert.deepEqual(steps, [[0, 3], [1, 3], [2, 3], [3, 3]]);
});

posixTest("a terminal shows progress, and a case's name stays text", () => {
  const cases = [{ name: "a\x1b[2J", event: "Stop", expect: { ran: 0 } }];
  using box = withProject({}, { [SUITE]: { cases } });
  assert.match(box.run(["test"], ON_TERMINAL).stdout, /0 of 1 case done\r +\r✓ a\\u001b\[2J/);
}, has("script"));

shellTest("a suite may have a byte order mark, CRLF or UTF-16", async () => {
  using box = withProject(on("PreToolUse", GUARD));
  const marked = `\ufeff${TWO_CASES.replaceAll("\n", "\r\n")}`;
  const utf16 = Uint16Array.from(marked.split(""), (unit) => unit.charCodeAt(0));
  for (const bytes of [new TextEncoder().encode(marked), new Uint8Array(utf16.buffer)]) {
    Deno.writeFileSync(`${box.root}/${SUITE}`, bytes);
    const { cases, passed } = await testHooks(box.options);
    assert.deepEqual([passed, cases[0].name, cases[1].line], [true, "refuses a delete ✂", 8]);
  }
  Deno.writeFileSync(`${box.root}/${SUITE}`, Uint8Array.of(0x23, 0x0a, 0x23, 0xe9));
  await assert.rejects(testHooks(box.options), /:2: it is not UTF-8/);
});

const stop = (...lines) =>
  `cases:\n  - event: Stop\n${lines.map((one) => `    ${one}\n`).join("")}`;
const RAN = "expect: {ran: 1}";

/** A suite's text, the exit code, and the end of the error. */
const REFUSED = [
  [stop("expect: {tomodel: x}"), 2, /:3: there is no key "tomodel" here\. Did you mean toModel\?/],
  [stop("expct: {ran: 1}"), 2, /:3: there is no key "expct" here\. Did you mean expect\?/],
  [`${stop(RAN)}hooks: []`, 2, /:4: there is no key "hooks" here\. There are: \$schema, cases/],
  [stop(), 2, /:2: "expect" is missing/],
  [stop("expect:"), 2, /:3: "expect" must be a map/],
  [stop("expect: []"), 2, /:3: "expect" must be a map/],
  [stop("expect: {}"), 2, /:3: "expect" must not be empty/],
  [stop("expect: {toModel: ' '}"), 2, /"toModel" must not be empty/],
  [stop("expect: {toUser: }"), 2, /"toUser" must be text/],
  [stop("expect: {updatedInput: {}}"), 2, /"updatedInput" must not be empty/],
  [stop("expect: {verdict: deny}"), 2, /"verdict" must be one of: block, ask, pass/],
  [stop("expect: {ran: -1}"), 2, /"ran" must be a whole number/],
  [stop("hooks: []", RAN), 2, /:3: "hooks" must not be empty/],
  [stop("hooks: [1]", RAN), 2, /:3: an item of "hooks" must be text/],
  [stop(RAN, RAN), 2, /:4: a key is there twice/],
  [stop(RAN).replace("Stop", "stop"), 2, /:2: "event" is no event.* Did you mean Stop\?/],
  [`cases:\n  - ${RAN}`, 2, /:2: "event" is missing/],
  ...["../a", "a/../../b", "/a", "C:a", "..\\a", ""].map((name) => [
    stop(`files: {'${name}': x}`, RAN),
    2,
    /:3: .* must stay inside/,
  ]),
  [stop("expect: {ran: 1", "a: b"), 2, /:4: it is not valid YAML/],
  [stop(RAN).replace("  -", "\t-"), 2, /:2: it is not valid YAML\. Indent with spaces/],
  [stop("input: {cwd: ${FILES}/a}", RAN), 2, /:3: it is not valid YAML.* quote any text/],
  [`${stop(RAN)}---\n${stop(RAN)}`, 2, /a suite must be a map/],
  [`# ${"x".repeat(2 ** 18)}`, 2, /longer than the limit/],
  ...["", "# none", "cases:", "cases: []", "{}"].map((text) => [text, 1, /has no case/]),
  [undefined, 1, /does not exist/],
  ['{"cases": [\n{},\n]}', 2, /:2: JSON allows no trailing comma/, "s.json"],
  ['{"cases": [],\n"cases": []}', 2, /:2: a key is there twice/, "s.json"],
];

Deno.test("a bad suite is refused with its line and cause, before any hook starts", async () => {
  using box = withProject(on("Stop", ": > ran"), { [SUITE]: stop(RAN) });
  for (const [index, [text, code, cause, name = "s.yaml"]] of REFUSED.entries()) {
    const file = `${index}${name}`;
    if (text !== undefined) box.write(`project/${file}`, text);
    const files = [".claude/hooks.test.yaml", file];
    await assert.rejects(testHooks({ ...box.options, files }), (error) => {
      assert.match(error.message, cause);
      assert.equal(error.constructor.name, code === 2 ? "UsageError" : "Failure", error.message);
      return error.message.startsWith(file);
    });
  }
  assert.ok(!box.exists("project/ran"));
});

Deno.test("no suite, and no job to run one, are errors", () => {
  using box = sandbox();
  assert.equal(box.run(["test"]).code, 1);
  for (const jobs of ["0", "many", "65"]) assert.equal(box.run(["test", "--jobs", jobs]).code, 2);
});

Deno.test("the published schema is current; `deno task schema` writes it", () => {
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(`${PROJECT}/${SCHEMA_FILE}`)), suiteSchema());
});
