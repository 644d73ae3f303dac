import assert from "node:assert/strict";
import { has, posixTest, sandbox, test } from "../support/sandbox.ts";
import { NODE, NODE_START, PYTHON, PYTHON_START } from "../support/script_samples.ts";
import { fieldsOf, follow, routesOf } from "../support/scripts.ts";

const LANGUAGES = [
  ["python3", "/a.py", PYTHON_START, PYTHON, "-c"],
  ["node", "/a.cjs", NODE_START, NODE, "-e"],
];

/** What the real interpreter makes of a script, in the spelling of `routesOf`. */
async function realRoute(program, name, text, command) {
  using box = sandbox({ files: { [`project${name}`]: text } });
  const options = {
    args: [`${box.root}/project${name}`],
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  };
  const child = new Deno.Command(program, options).spawn();
  const input = JSON.stringify({
    cwd: "/",
    hook_event_name: "PreToolUse",
    tool_input: { command },
  });
  await new Blob([input]).stream().pipeTo(child.stdin);
  const { code, stdout, stderr } = await child.output();
  const [out, error] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes).trim());
  const json = out.startsWith('{"') ? JSON.stringify(JSON.parse(out)) : out;
  return [code, json.replace(input, "INPUT"), error && `!${error}`].filter((part) => part !== "")
    .join(" ");
}

for (const [program, file, start, samples] of LANGUAGES) {
  const isInstalled = has(program);
  for (const [what, [text, routes]] of Object.entries(samples)) {
    test(`the evaluator follows ${what}, in ${file}`, async () => {
      const followed = await follow(file, start + text);
      assert.deepEqual(routesOf(followed), routes);
      assert.deepEqual(followed.facts.gaps, []);
    });
    posixTest(`${program} takes one of those routes through ${what}`, async () => {
      const real = await realRoute(program, file, start + text, "rm");
      const fits = (route) =>
        new RegExp(`^${route.split("…").map(RegExp.escape).join(".*")}$`).test(real);
      assert.ok(routes.some(fits), real);
    }, isInstalled);
  }
}

/** Each leaves the parsed input in `call`. */
const READS = {
  "/a.py": [
    "raw = sys.stdin.read()\ncall = json.loads(raw) if raw.strip() else {}",
    'call = json.loads(sys.stdin.buffer.read().decode("utf-8") or "{}")',
    "call = json.loads(input())",
    'call = json.loads("".join(sys.stdin.readlines()))',
    "for line in sys.stdin:\n  call = json.loads(line)",
    "with open(0) as file:\n  call = json.load(file)",
    "import io\ncall = json.load(io.TextIOWrapper(sys.stdin.buffer))",
    "from json import loads as parse\nfrom sys import stdin\ndef read():\n  try:\n    return parse(stdin.read())\n  except ValueError:\n    return None\ncall = read() or {}",
  ].map((code) => `import json, sys\n${code}\nprint(call.get("tool_input", {}).get("command"))`),
  "/a.ts": [
    'import { readFileSync } from "node:fs"; const call = JSON.parse(readFileSync(process.stdin.fd).toString());',
    'import fs from "fs/promises"; const call = JSON.parse(await fs.readFile("/dev/stdin", "utf8"));',
    "const parts = []; for await (const part of process.stdin) parts.push(part); const call = JSON.parse(Buffer.concat(parts).toString());",
    'const call = await new Promise((done) => { let raw = ""; setTimeout(() => done({}), 9); process.stdin.on("end", () => done(JSON.parse(raw))).on("data", (part) => raw += part); });',
    'import * as readline from "readline"; let raw = ""; for await (const line of readline.createInterface({ input: process.stdin })) raw += line; const call = JSON.parse(raw);',
    'import { text } from "node:stream/consumers"; const call = JSON.parse(await text(process.stdin));',
    'const fs = require("fs"); const room = Buffer.alloc(99); const size = fs.readSync(0, room); const call = JSON.parse(room.toString("utf8", 0, size));',
    "const call: Call = await Bun.stdin.json();",
    "const call = JSON.parse(await new Response(Deno.stdin.readable).text()) as Call;",
  ].map((code) => `${code}\nconsole.log(call.tool_input?.command);`),
};

for (const [file, texts] of Object.entries(READS)) {
  for (const text of texts) {
    test(`the evaluator sees the input in: ${text}`, async () => {
      const followed = await follow(file, text);
      assert.deepEqual(fieldsOf(followed), ["tool_input.command"]);
      assert.ok(followed.facts.readsInput);
    });
  }
}

/** [file, text, the causes of its gaps]. */
const GAPS = [
  [
    "/a.py",
    'import subprocess\nprint(subprocess.run(["git", "status"], capture_output=True).stdout)',
    [],
  ],
  ["/a.py", 'import requests\nrequests.post("u")', []],
  ["/a.py", "import hookkit\nhookkit.run()", ["handed-over"]],
  [
    "/a.py",
    'import subprocess, sys\nsys.exit(subprocess.run(["judge"], input=sys.stdin.read(), capture_output=True).returncode)',
    ["handed-over"],
  ],
  ["/a.py", 'import json\nprint(json.dumps(json.load(open("answer"))))', ["computed"]],
  ["/a.py", 'exec(open("more").read())', ["chosen"]],
  ["/a.py", "with a as (b, c):\n  pass", ["unparsed"]],
  ["/a.js", "require(process.env.PART);", ["chosen"]],
  ["/a.js", "process.exit(Math.round(Math.random()));", ["computed"]],
  ["/a.js", `${"[".repeat(50_000)}${"]".repeat(50_000)}`, ["unparsed"]],
];

for (const [file, text, causes] of GAPS) {
  test(`the gaps are [${causes}] in: ${text.slice(0, 120)}`, async () => {
    assert.deepEqual((await follow(file, text)).facts.gaps.map(({ cause }) => cause), causes);
  });
}

test("a test knows what it is about, also through a helper", async () => {
  const topicsAt = async (test) => {
    const { routes } = await follow(
      "/a.py",
      `${PYTHON_START}def ask():\n  if ${test}:\n    return True\n  return False\nif ask():\n  sys.exit(2)`,
    );
    const { topics, isMatch } = routes.find(({ status }) => status === 2).exit.guards.at(-1);
    return [...topics, ...isMatch ? ["match"] : []];
  };
  assert.deepEqual(await topicsAt("hit"), ["input", "match"]);
  assert.deepEqual(await topicsAt("not hit"), ["input"]);
  assert.deepEqual(await topicsAt('os.path.exists("a")'), ["machine"]);
  assert.deepEqual(await topicsAt('os.getenv("A")'), ["environment", "match"]);
  assert.deepEqual(await topicsAt('call.get("stop_hook_active")'), ["repeat"]);
});

test("the programs that a script starts are noted, with their words", async () => {
  const commands = async (file, text) =>
    (await follow(file, text)).children.map(({ command }) => command);
  assert.deepEqual(
    await commands(
      "/a.py",
      'import subprocess as s\ntool = "ruff"\ns.run([tool, "check"])\ns.call("a | b", shell=True)',
    ),
    [["ruff", "check"], "a | b"],
  );
  assert.deepEqual(
    await commands(
      "/a.js",
      'const { execSync, spawn } = require("child_process"); spawn("a", ["b"]); execSync("c d");',
    ),
    [["a", "b"], "c d"],
  );
});
