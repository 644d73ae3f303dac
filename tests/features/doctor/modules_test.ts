import assert from "node:assert/strict";
import { diagnose } from "../../../mod.ts";
import { on, posixTest, PROJECT_FILE, sandbox, SCRIPT } from "../../support/sandbox.ts";

const HERE = '"$CLAUDE_PROJECT_DIR"';
const PACKAGES = "python/lib/python3.12/site-packages";

/** A machine whose Python and Node are laid out as real ones are, with one package each. */
async function examine(command, files, { env, event = "PreToolUse" } = {}) {
  const programs = ["python/bin/python3.12", "bin/node", "bin/uv", "bin/bun", "shims/python3"];
  using box = sandbox({
    files: {
      [PROJECT_FILE]: { ...on(event, command), env },
      ...Object.fromEntries(programs.map((name) => [name, SCRIPT])),
      "python/lib/python3.12/os.py": "",
      [`${PACKAGES}/there/__init__.py`]: "",
      "project/node_modules/@acme/there/index.js": "",
      ...files,
    },
    executable: programs,
    symlinks: { "bin/python3": "@ROOT@/python/bin/python3.12" },
  });
  const { findings } = await diagnose({ ...box.options, skip: ["hooks-installed", "own-hook"] });
  return findings.map(({ check, message }) => /`(.*?)`, which/.exec(message)?.[1] ?? check);
}

const python = (
  text,
  files,
  options,
) => [`python3 ${HERE}/h/a.py`, { "project/h/a.py": text, ...files }, options];
const node = (
  text,
  files,
  options,
) => [`node ${HERE}/h/a.mjs`, { "project/h/a.mjs": text, ...files }, options];
const GONE = { "project/a.py": "import gone", "project/a.mjs": 'import "gone";' };

/** [the modules that are named or the other checks that speak, command, files, options]. */
const CASES = {
  "a Python package that is not there": [["gone"], ...python("import json, there, gone.part")],
  "a compiled one": [
    [],
    ...python("import fast", { [`${PACKAGES}/fast.cpython-312-x86_64-linux-gnu.so`]: "" }),
  ],
  "one of the user's": [
    [],
    ...python("import own", { "home/.local/lib/python3.12/site-packages/own.py": "" }),
  ],
  "one behind a .pth file": [
    [],
    ...python("import own", { [`${PACKAGES}/a.pth`]: "@ROOT@/src", "src/own.py": "" }),
  ],
  "one that is installed for editing": [
    [],
    ...python("import own", {
      [`${PACKAGES}/a.pth`]: "import finder; finder.install()",
      [`${PACKAGES}/finder.py`]: "MAPPING = {'own': '/src'}",
    }),
  ],
  "one on the settings' PYTHONPATH": [
    [],
    ...python("import own", { "src/own.py": "" }, { env: { PYTHONPATH: "@ROOT@/src" } }),
  ],
  "one on a path that is worked out": [
    [],
    ...python("import os, sys\nsys.path.append(os.environ['LIB'])\nimport gone"),
  ],
  "one with a fallback": [
    [],
    ...python("try:\n  import gone\nexcept ImportError:\n  import json as gone"),
  ],
  "one whose lack ends the script": [
    ["gone"],
    ...python("import sys\ntry:\n  import gone\nexcept ImportError:\n  sys.exit(0)"),
  ],
  "one in a function that is never called": [[], ...python("def extra():\n  import gone")],
  "one that a helper can do without": [
    [],
    ...python(
      "def rules():\n  try:\n    import gone\n  except ImportError:\n    return []\n  return gone.RULES\ndef main():\n  rules()\nmain()",
    ),
  ],
  "one that the script installs": [
    [],
    ...python("import subprocess\nsubprocess.run(['uv', 'pip', 'install', 'gone'])\nimport gone"),
  ],
  "one behind uv": [[], `uv run ${HERE}/a.py`, GONE],
  "one behind a shim": [[], `@ROOT@/shims/python3 ${HERE}/a.py`, GONE],
  "one that -m names": [["gone"], "python3 -m gone", {}],
  "one that a module of the project's, run by -m, imports": [
    ["gone"],
    `cd ${HERE} && python3 -m a`,
    GONE,
  ],
  "a Node package that is not there": [
    ["@acme/gone"],
    ...node('import "node:fs"; import "@acme/there"; import "@acme/gone/part";'),
  ],
  "one that is only tried for": [
    [],
    ...node('const extra = await import("gone").catch(() => null);'),
  ],
  "one that may be on NODE_PATH": [
    [],
    ...node('import "gone";', {}, { env: { NODE_PATH: "/lib" } }),
  ],
  "one that Bun would fetch": [[], `bun ${HERE}/a.mjs`, GONE],
  "one that a loader may bring": [[], `node --import tsx ${HERE}/a.mjs`, GONE],
  "an import that leaves out an ending": [
    ["missing-script"],
    ...node('import "./b";', { "project/h/b.js": "" }),
  ],
  "__dirname in an ES module": [["module-type"], ...node("console.error(__dirname);")],
  "require after a test for it": [
    [],
    ...node('if (typeof require !== "undefined") require("fs");'),
  ],
  "Python with a colon missing": [["syntax-error"], ...python("if True\n  pass\n")],
  "an exit that a bare except swallows": [
    ["cannot-block"],
    ...python("import sys\ntry:\n  if 'rm' in sys.stdin.read():\n    sys.exit(2)\nexcept:\n  pass"),
  ],
  "a checker that exits with 1 after a tool": [
    ["cannot-block"],
    ...python("import sys\nif 'TODO' in sys.stdin.read():\n  sys.exit('The lint failed')", {}, {
      event: "PostToolUse",
    }),
  ],
  "a block at the start of a session": [
    ["ignored-output"],
    ...node('console.log(JSON.stringify({ decision: "block", reason: "No" }));', {}, {
      event: "SessionStart",
    }),
  ],
  "a fault behind a launcher": [
    ["ignored-output"],
    ...python(
      "import os, subprocess, sys\nguard = os.path.join(os.path.dirname(__file__), 'b.py')\nsys.exit(subprocess.run([sys.executable, guard]).returncode)",
      { "project/h/b.py": `print('{"decision": "deny"}')` },
    ),
  ],
  "a fault behind the repository's top folder": [
    ["gone"],
    'python3 "$(git rev-parse --show-toplevel)/a.py"',
    { ...GONE, "project/.git/HEAD": "" },
  ],
};

for (const [what, [expected, ...machine]] of Object.entries(CASES)) {
  posixTest(`doctor judges ${what}`, async () => {
    assert.deepEqual(await examine(...machine), expected);
  }, Deno.build.os === "linux");
}
