import assert from "node:assert/strict";
import * as fc from "fast-check";
import { audit, diagnose, Failure, inventory, planCleanup } from "../../mod.ts";
import { denoHost } from "../../src/host/deno_host.ts";
import { membersOf } from "../../src/text/json.ts";
import { parseJson } from "../../src/text/json_text.ts";
import { fit, widthOf, wrap } from "../../src/text/layout.ts";
import { findFrontmatter, frontmatterIn } from "../../src/client/frontmatter.ts";
import { commandAsWritten } from "../../src/shell/conduct/command.ts";
import { obstacleTo } from "../../src/shell/targets.ts";
import { quoted } from "../../src/text/quote.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { parsePage } from "../../src/inventory/pages.ts";
import { placeOf } from "../../src/inventory/sets.ts";
import { settingsFile } from "../../src/inventory/settings.ts";
import { takeSnapshot } from "../../src/features/diff/snapshot.ts";
import { debugRuns } from "../../src/features/log/debug_log.ts";
import { transcriptRuns } from "../../src/features/log/transcript.ts";
import { PROJECT } from "../../scripts/lib/process.ts";
import { ALL, STOP } from "../support/amplihack.ts";
import { holdsFor } from "../support/generators.ts";
import {
  command,
  enabling,
  group,
  installedPlugins,
  MANAGED,
  on,
  page,
  pluginRoot,
  PROJECT_FILE,
  sandbox,
  USER,
} from "../support/sandbox.ts";

/** `text` with pieces cut out and `tokens` put in. */
function mutated(text, tokens) {
  const change = fc.tuple(fc.nat(text.length), fc.nat(12), fc.constantFrom("", ...tokens));
  return fc.array(change, { minLength: 1, maxLength: 5 }).map((changes) =>
    changes.reduce((now, [at, cut, token]) => now.slice(0, at) + token + now.slice(at + cut), text)
  );
}

function assertLinesExist(contents, text) {
  for (const item of [...contents.entries, ...contents.defects]) {
    const { line } = placeOf(contents, item);
    assert.ok(line >= 1 && line <= text.split("\n").length, `line ${line}`);
  }
}

Deno.test("the settings reader takes any text, drops what is not JSON, and points at real lines", () =>
  holdsFor(
    1000,
    mutated(JSON.stringify(ALL, null, 1), [
      '"',
      "{",
      "}",
      "[",
      "]",
      ",",
      "//",
      "null",
      '"hooks":[],',
      '"__proto__":{},',
    ]),
    (text) => {
      const file = parseJson(text);
      const [read] = settingsFile("user", "/f", file);
      if (file.state === "invalid") assert.equal(read.off.code, "dropped");
      assertLinesExist(read, text);
    },
  ));

Deno.test("the frontmatter reader takes any text, and points at real lines", () =>
  holdsFor(
    1000,
    mutated(page("s", "x"), [
      "\n",
      "\t",
      ": ",
      "- ",
      "---",
      "&a ",
      "*a",
      "<<: ",
      "[",
      "{",
      '"',
      "|",
      "? ",
      "!!set ",
      "\r",
      "\0",
    ]),
    async (text) => {
      assertLinesExist(await parsePage({ file: "/f", frontmatter: findFrontmatter(text) }), text);
    },
  ));

const HOOKS = {
  PreToolUse: [group("Bash", command("sh x.sh", { args: ["a"], if: "Bash(x)", timeout: 5 }))],
  Stop: [group(undefined, { type: "http", url: "https://a.test", headers: { A: "b" } })],
};

const EVERY_FILE = {
  ...installedPlugins({ p: HOOKS }),
  [`${pluginRoot("p")}/.claude-plugin/plugin.json`]: {
    name: "p",
    hooks: [HOOKS],
    skills: ["./s"],
    dependencies: [{ name: "p" }],
  },
  [USER]: { ...enabling("p"), ...on("Stop", STOP), agent: "a" },
  [PROJECT_FILE]: {
    ...enabling("p"),
    hooks: { ...HOOKS, Stop: [group(undefined, STOP)] },
    env: { PATH: "/bin", BASH_ENV: "x" },
    statusLine: command("x"),
    extraKnownMarketplaces: { m: { source: { source: "directory", path: "." } } },
  },
  [MANAGED]: {
    blockedMarketplaces: [{ source: "hostPattern", hostPattern: "x" }],
    env: { CLAUDE_CODE_PLUGIN_DIRS: "x" },
  },
  "project/.mcp.json": { mcpServers: { s: { command: "x", args: ["y"], url: "https://a.test" } } },
  "home/.claude.json": { projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } } },
};

const ODD_VALUES = [null, 5, true, "", "\0", "\ud800", "constructor", [], [[]], [null], {}, {
  toString: 1,
}, [{ toString: 1 }]];

function pathsIn(value, path = []) {
  return [path, ...membersOf(value).flatMap(([key, member]) => pathsIn(member, [...path, key]))];
}

function replaced(value, [key, ...rest], odd) {
  if (key === undefined) return odd;
  const inner = replaced(value[key], rest, odd);
  return Array.isArray(value) ? value.with(key, inner) : { ...value, [key]: inner };
}

Deno.test("a value of any kind, anywhere in any file, ends in a report or a plain refusal", async () => {
  using box = sandbox({ files: EVERY_FILE });
  const places = Object.entries(EVERY_FILE).flatMap(([file, value]) =>
    pathsIn(value).map((path) => ({ file, path }))
  );
  const snapshot = () => takeSnapshot(new Machine(box.session()), {});
  await holdsFor(
    300,
    fc.constantFrom(...places),
    fc.constantFrom(...ODD_VALUES),
    async ({ file, path }, odd) => {
      box.write(file, JSON.stringify(replaced(EVERY_FILE[file], path, odd)));
      for (const call of [inventory, diagnose, audit, planCleanup, snapshot]) {
        await call(box.options).then(
          JSON.stringify,
          (error) => assert.ok(error instanceof Failure, error),
        );
      }
      box.write(file, EVERY_FILE[file]);
    },
  );
});

const context = {
  host: denoHost,
  cwd: "/nowhere",
  variables: new Map([["HOME", "/no where"]]),
  searchPath: "/nowhere",
};
const SHELL_TOKENS = [
  "a",
  "sh -c ",
  "cd ",
  " ",
  "~/",
  "$HOME",
  "${",
  "}",
  "$(",
  ")",
  "`",
  '"',
  "'",
  "\\",
  "|",
  "&&",
  ";",
  "\n",
  "<<",
  "if ",
  "then ",
  "fi",
  "[[",
  "*",
];

Deno.test("the command reader takes any text, and finds nothing runnable where nothing exists", () =>
  holdsFor(2000, fc.array(fc.constantFrom(...SHELL_TOKENS), { maxLength: 12 }), (tokens) => {
    for (
      const { targets } of commandAsWritten({ command: tokens.join("") }, context)?.invocations ??
        []
    ) {
      for (const target of targets) assert.ok(obstacleTo(target));
    }
  }));

Deno.test("whatever is quoted for the shell is read back as one word", () =>
  holdsFor(500, fc.string({ unit: fc.constantFrom(...SHELL_TOKENS, "é", "!") }), (text) => {
    const { isSimple, calls } = commandAsWritten({ command: `x ${quoted(text)}` }, context);
    assert.deepEqual([isSimple, calls[0].map(({ value }) => value)], [true, ["x", text]]);
  }));

const READERS = {
  "debug.txt": (file, tally) => debugRuns(denoHost, file, tally, {}),
  "transcript.jsonl": (file, tally) => transcriptRuns(denoHost, file, tally),
};

for (const [name, read] of Object.entries(READERS)) {
  Deno.test(`damage to ${name} costs only the lines that it touches`, async () => {
    using box = sandbox();
    const runsIn = (text) => {
      box.write(name, text);
      return [...read(`${box.root}/${name}`, { skipped: 0 })];
    };
    const whole = Deno.readTextFileSync(`${PROJECT}/tests/fixtures/every-outcome/${name}`);
    const expected = runsIn(whole).length;
    await holdsFor(300, mutated(whole, ["\n", '"', "[", "]", "}", "null", "\\", "\0"]), (text) => {
      const runs = runsIn(text);
      assert.ok(runs.length >= expected - 12);
      assert.ok(
        runs.every(({ time, event, command }) =>
          Number.isFinite(time) && event && typeof command === "string"
        ),
      );
    });
  });
}

Deno.test("fitting and wrapping keep any text within its width, and wrapping loses none", () =>
  holdsFor(
    500,
    fc.string({ unit: fc.constantFrom("a", " ", "/", "深", "😀", "é"), size: "medium" }),
    fc.integer({ min: 10, max: 40 }),
    (text, width) => {
      const lines = wrap(text, width);
      assert.ok([fit(text, width), ...lines].every((line) => widthOf(line) <= width));
      assert.equal(lines.join("").replaceAll(" ", ""), text.replaceAll(" ", ""));
    },
  ));

Deno.test("a frontmatter is the same whether or not the prose after it is decoded", () => {
  const pieces = [
    "---",
    "\n",
    "---\n",
    "\n---\n",
    " ",
    "\r\n",
    "hooks: 1",
    "é".repeat(500),
    "\ufeff",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" });
  return fc.assert(
    fc.property(fc.constantFrom("", "---\n"), texts, (opening, rest) => {
      const text = opening + rest.join("");
      assert.deepEqual(frontmatterIn(new TextEncoder().encode(text)), findFrontmatter(text));
    }),
    { seed: 5, numRuns: 3000 },
  );
});
