/** Scripts, each with the routes that it has. `hit` is true for some inputs only. */

export const PYTHON_START = `import json, os, re, sys
call = json.load(sys.stdin)
hit = "rm" in call["tool_input"]["command"]
`;

export const NODE_START = `const call = JSON.parse(require("fs").readFileSync(0, "utf8"));
const hit = call.tool_input.command.includes("rm");
`;

const REFUSES = ["0", "2 !No"];

export const PYTHON = {
  "main's return value": [
    'def main():\n  if hit:\n    print("No", file=sys.stderr)\n    return 2\n  return 0\nif __name__ == "__main__":\n  sys.exit(main())',
    REFUSES,
  ],
  "a pair that a helper returns": [
    'def judge():\n  if hit:\n    return True, "No"\n  return False, ""\nbad, why = judge()\nif bad:\n  sys.stderr.write(why)\nsys.exit(2 if bad else 0)',
    REFUSES,
  ],
  "a reason that may be None": [
    'why = "No" if hit else None\nif why is not None:\n  print(why, file=sys.stderr)\n  raise SystemExit(2)',
    REFUSES,
  ],
  "not before and": ["if not False and hit or False:\n  os._exit(2)", ["0", "2"]],
  "an exit with a message": ['if hit:\n  sys.exit("No")', ["0", "1 !No"]],
  "an object that is built up": [
    'out = {"a": 1}\nout["b"] = {}\nout["b"].setdefault("c", True)\nout.update(d=None)\ndel out["a"]\nprint(json.dumps(out))',
    ['0 {"b":{"c":true},"d":null}'],
  ],
  "members that branches set together": [
    'out = {}\nif hit:\n  out["a"] = "x"\n  out["b"] = 1\nelse:\n  out["a"] = "y"\njson.dump(out, sys.stdout)',
    ['0 {"a":"x","b":1}', '0 {"a":"y"}'],
  ],
  "a data class and an enumeration": [
    'from dataclasses import dataclass\nfrom enum import IntEnum\nclass Code(IntEnum):\n  OK = 0\n  NO = 2\n@dataclass\nclass Answer:\n  code: Code\n  why: str = ""\n  def give(self):\n    print(self.why, file=sys.stderr)\n    sys.exit(self.code.value)\n(Answer(Code.NO, why="No") if hit else Answer(Code.OK)).give()',
    REFUSES,
  ],
  "a base class": [
    "class Hook:\n  def __init__(self, code):\n    self.code = code\n  def run(self):\n    if self.test():\n      sys.exit(self.code)\nclass Guard(Hook):\n  def __init__(self):\n    super().__init__(2)\n  def test(self):\n    return hit\nGuard().run()",
    ["0", "2"],
  ],
  "an error of its own": [
    'class Refused(Exception):\n  pass\ntry:\n  if hit:\n    raise Refused("No")\nexcept Refused as error:\n  print(str(error), file=sys.stderr)\n  sys.exit(2)',
    ["0", "2 !No", "2 !…"],
  ],
  "an exit that except Exception lets by": ["try:\n  sys.exit(2)\nexcept Exception:\n  pass", [
    "0",
    "2",
  ]],
  "an exit that a bare except swallows": ["try:\n  sys.exit(2)\nexcept:\n  pass", ["0"]],
  "an exit that finally replaces": ["try:\n  sys.exit(2)\nfinally:\n  sys.exit(0)", ["0"]],
  "an exit that is raised again": [
    "try:\n  sys.exit(2)\nexcept SystemExit:\n  raise\nexcept BaseException:\n  sys.exit(3)",
    ["2", "3"],
  ],
  "a table of rules": [
    'for pattern, why in [("rm", "No"), ("dd", "Never")]:\n  if re.search(pattern, call["tool_input"]["command"]):\n    print(why, file=sys.stderr)\n    sys.exit(2)',
    ["0", "2 !Never", "2 !No"],
  ],
  "ways to fill a text": [
    `print(f"{{a}} {'b'} {call['cwd']}", "%s%%" % "c", "{}".format("d"), "e" 'f', r"\\n", "-".join(["g", "h"]), sep="|")`,
    ["0 {a} b …|c%|d|ef|\\n|g-h"],
  ],
  "a global": [
    "code = 0\ndef refuse():\n  global code\n  code = 2\nif hit:\n  refuse()\nsys.exit(code)",
    ["0", "2"],
  ],
  "a decorator of its own": [
    "def exits(work):\n  def inner(*args, **named):\n    sys.exit(work(*args, **named))\n  return inner\n@exits\ndef main(code):\n  return code\nmain(code=2)",
    ["2"],
  ],
  "a match on the event": [
    'match call["hook_event_name"]:\n  case "Stop":\n    print("stop")\n  case "PreToolUse" | "PostToolUse":\n    print("tool")\n  case _:\n    print("other")',
    ["0 tool"],
  ],
  "the forms that the parser takes for mistakes": ["def each():\n  yield\nlimit = 24.\nprint(1)", [
    "0 1",
  ]],
};

export const NODE = {
  "an exit code that is set": ['if (hit) { console.error("No"); process.exitCode = 2; }', REFUSES],
  "an exit that keeps that code": ["process.exitCode = 2; process.exit();", ["2"]],
  "an async main": [
    'main().then((code) => process.exit(code));\nasync function main() { if (!hit) return 0; console.error("No"); return 2; }',
    REFUSES,
  ],
  "an error that a promise catches": [
    'async function main() { if (hit) throw new Error("No"); }\nmain().catch((error) => { console.error(error.message); process.exit(2); });',
    ["0", "2 !No", "2 !…"],
  ],
  "an object that is taken apart": [
    'const judge = () => hit ? { code: 2, why: "No" } : { code: 0 };\nconst { code, why = "" } = judge();\nprocess.stderr.write(why);\nprocess.exit(code);',
    REFUSES,
  ],
  "an object that is spread": [
    "const base = { a: 1, b: 2 };\nconsole.log(JSON.stringify({ ...base, b: undefined, ...(hit && { c: `${base.a}!` }) }));",
    ['0 {"a":1,"c":"1!"}'],
  ],
  "a switch that falls through": [
    'switch (call.hook_event_name) { case "Stop": console.log("a"); case "PreToolUse": console.log("b"); case "Other": console.log("c"); break; default: console.log("d"); }',
    ["0 b\nc"],
  ],
  "a class": [
    'class Guard { code = 2; static of() { return new Guard("No"); } constructor(why) { this.why = why; } refuse() { console.error(this.why); process.exit(this.code); } }\nif (hit) Guard.of().refuse();',
    REFUSES,
  ],
  "a callback over a list": [
    '[/rm/, /dd/].forEach((pattern) => { if (pattern.test(call.tool_input.command)) { console.error("No"); process.exit(2); } });',
    REFUSES,
  ],
  "a table of more rules than are kept apart": [
    `const rules = [${
      [..."abcdefghijklmnop"].map((id) => `{ id: "${id}", code: 2 }`)
    }];\nfor (const rule of rules) if (hit) { process.stdout.write(String(rule.code)); break; }`,
    ["0", "0 2", "0 …"],
  ],
  "a block's own variable": ["let code = 2; { let code = 0; } process.exit(code);", ["2"]],
  "a test of being the main module": ['if (require.main === module) console.log("main");', [
    "0 main",
  ]],
  "an exit after the write": ['process.stdout.write("a", () => process.exit(2));', ["2 a"]],
  "the input, handed back": ["console.log(JSON.stringify(call));", ["0 INPUT"]],
};
