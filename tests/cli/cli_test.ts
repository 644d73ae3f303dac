import assert from "node:assert/strict";
import { COMMANDS } from "../../src/cli/commands.ts";
import { VERSION } from "../../src/state/version.ts";
import { quoted } from "../../src/text/quote.ts";
import { ALL, machine } from "../support/amplihack.ts";
import {
  finished,
  has,
  on,
  ON_TERMINAL,
  posixTest,
  program,
  sandbox,
  SCRIPT,
  USER,
} from "../support/sandbox.ts";

Deno.test("each command has help with an example, within 80 columns", () => {
  using box = sandbox();
  const overview = box.run(["--help"]).stdout;
  for (const name of Object.keys(COMMANDS)) {
    const { code, stdout } = box.run([name, "--help"]);
    assert.equal(code, 0);
    assert.match(stdout, new RegExp(`EXAMPLE\n  hookwarden ${name}`));
    assert.match(overview, new RegExp(`^  ${name}  +[A-Z]`, "m"));
    assert.deepEqual((overview + stdout).split("\n").filter((line) => line.length > 80), []);
  }
  assert.equal(box.run([]).stdout, overview);
  assert.equal(box.run(["help", "list"]).stdout, box.run(["list", "-h"]).stdout);
});

Deno.test("--version names the version and the runtime", () => {
  using box = sandbox();
  assert.match(
    box.run(["--version"]).stdout,
    new RegExp(`^hookwarden ${VERSION} \\(Deno \\d+\\.\\d+`),
  );
});

Deno.test("wrong usage exits 2 on stderr, with a suggestion where there is one", () => {
  using box = sandbox();
  for (
    const [args, hint] of [
      [["docter"], /did you mean `doctor`/],
      [["list", "--evnt", "Stop"], /did you mean --event/],
      [["disable"], /ID/],
      [["audit", "--format", "xml"], /sarif/],
      [["list", "-C", "gone"], /does not exist/],
    ]
  ) {
    const { code, stdout, stderr } = box.run(args);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, hint);
  }
});

Deno.test("-C stands in for the working folder, before or after the command", () => {
  using box = sandbox({ cwd: "bin", files: { "project/.claude/settings.json": on("Stop", "x") } });
  assert.equal(box.hooks().length, 0);
  assert.equal(box.hooks("-C", "../project").length, 1);
  assert.equal(box.json(["-C", "../project", "list"]).hooks.length, 1);
});

Deno.test("every report has --json with schema 1", () => {
  using box = sandbox(machine(ALL, ALL, { files: { "bin/hookwarden": SCRIPT } }));
  const id = box.idOf("stop");
  const commands = [
    ["list"],
    ["list", id],
    ["doctor"],
    ["audit"],
    ["snapshot"],
    ["diff"],
    ["log"],
    ["log", "--stats"],
    ["disable", id],
    ["enable", id],
    ["cleanup"],
    ["undo"],
    ["install", "--binary", "../bin/hookwarden"],
    ["uninstall"],
  ];
  for (const args of commands) assert.equal(box.json(args).schema, 1, args.join(" "));
});

posixTest("a closed pipe is no error, and hides no failure", async () => {
  using box = sandbox({
    files: { [USER]: on("Stop", ...Array.from({ length: 3000 }, (_, n) => `/gone/${n}`)) },
  });
  for (const [command, code] of [["list", 0], ["doctor", 1]]) {
    const child = box.spawn([command]);
    await child.stdout.cancel();
    const stderr = await new Response(child.stderr).text();
    assert.deepEqual([(await child.status).code, stderr], [code, ""]);
  }
});

posixTest("colour is for a terminal only, and not with NO_COLOR", () => {
  using box = sandbox({ files: { [USER]: on("Stop", "x") } });
  const { through } = ON_TERMINAL;
  const isColoured = (options) => box.run(["list"], options).stdout.includes("\x1b[");
  assert.deepEqual([{}, { through }, { through, env: { NO_COLOR: "1" } }].map(isColoured), [
    false,
    true,
    false,
  ]);
}, has("script"));

/** Shell text that prints what tab would offer after `words`. */
const ASK = {
  bash: (words) =>
    `source <(hookwarden completions bash); COMP_WORDS=(hookwarden ${
      words.map(quoted).join(" ")
    }); COMP_CWORD=${words.length}; _hookwarden; printf '%s\\n' "\${COMPREPLY[@]}"`,
  zsh: (words) =>
    `compdef() {}; _describe() { print -l -- \${(P)2} }; source <(hookwarden completions zsh); words=(hookwarden ${
      words.map(quoted).join(" ")
    }); CURRENT=${words.length + 1}; _hookwarden`,
  fish: (words) =>
    `hookwarden completions fish | source; complete -C "hookwarden ${words.join(" ")}"`,
};

for (const [shell, ask] of Object.entries(ASK)) {
  posixTest(`${shell} completes commands, flags, events and hook ids`, () => {
    const launcher = `#!/bin/sh\nexec ${
      [program.executable, ...program.prefix].map(quoted).join(" ")
    } "$@"\n`;
    using box = sandbox({
      files: { [USER]: on("Stop", "x"), "bin/hookwarden": launcher },
      executable: ["bin/hookwarden"],
    });
    const env = {
      ...box.options.env,
      ...program.env,
      PATH: `${box.root}/bin:${Deno.env.get("PATH")}`,
    };
    const offered = (...words) =>
      finished(
        new Deno.Command(shell, {
          args: ["-c", ask(words)],
          cwd: box.options.folder,
          env,
          clearEnv: true,
        }).outputSync(),
      )
        .stdout.trim().split("\n").map((line) => line.split(/[:\t]/)[0]).sort();
    assert.deepEqual(offered("un"), ["undo", "uninstall"]);
    assert.deepEqual(offered("cleanup", "--dr"), ["--dry-run"]);
    assert.deepEqual(offered("list", "--event", "SessionS"), ["SessionStart"]);
    assert.deepEqual(offered("disable", ""), [box.idOf("x")]);
  }, has(shell));
}
