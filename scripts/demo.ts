/** Runs the real commands on a sample home and project in a temporary folder. */

import { write } from "../src/host/terminal.ts";
import { capture, inTempFolder, main, say } from "./lib/process.ts";
import { programUnderTest } from "./lib/program.ts";
import {
  AMPLIHACK_BINARY,
  amplihackHooks,
  command,
  enabling,
  group,
  installedPlugins,
  PROJECT_FILE,
  SCRIPT,
  USER,
} from "./lib/samples.ts";
import { environmentOf, layOut, writeInto } from "./lib/tree.ts";

const GUARD = "project/.claude/hooks/block-rm.sh";
const { SessionStart, Stop } = amplihackHooks();

const tree = {
  files: {
    [USER]: {
      ...enabling("notes"),
      hooks: {
        SessionStart,
        Stop: [...Stop ?? [], group(undefined, "echo done >> ~/sessions.log")],
      },
    },
    "home/.claude.json": { projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } } },
    ...installedPlugins({ notes: { SessionStart: [group(undefined, "cat ~/notes.md")] } }),
    [AMPLIHACK_BINARY]: SCRIPT,
    [GUARD]: '#!/bin/sh\nif grep -q "rm -rf"; then echo "No deletes here" >&2; exit 1; fi\n',
  },
  executable: [AMPLIHACK_BINARY, GUARD],
};

const guard = command('"$CLAUDE_PROJECT_DIR"/.claude/hooks/block-rm.sh');
const projectSettings = { hooks: { SessionStart, PreToolUse: [group("bash", guard)], Stop } };

await main(() =>
  inTempFolder(async (root) => {
    layOut(tree, root);
    const { executable, prefix, env } = programUnderTest();
    const run = async (...args: string[]) => {
      say(`$ hookwarden ${args.map((arg) => arg.includes(" ") ? `'${arg}'` : arg).join(" ")}`);
      const { stdout, stderr } = await capture(executable, {
        args: [...prefix, ...args],
        cwd: `${root}/project`,
        env: { ...environmentOf(tree, root), ...env },
        clearEnv: true,
        stdin: "null",
      });
      if (stderr) throw new Error(stderr);
      write("stdout", stdout || "(no output)\n");
      say();
    };

    say("# amplihack's hooks are only in the global file. That is the only copy, so they stay.\n");
    await run("session-start");

    say("# Now the project has them too, so the global ones are redundant.\n");
    writeInto(root, PROJECT_FILE, projectSettings);
    await run("cleanup", "--dry-run");
    await run("session-start");

    say("# What will run here, and what is wrong with it?\n");
    await run("list");
    await run("doctor");

    say("# Would the guard stop a delete once its matcher is right? This really runs it.\n");
    writeInto(root, PROJECT_FILE, {
      hooks: { ...projectSettings.hooks, PreToolUse: [group("Bash", guard)] },
    });
    await run(
      "try",
      "--event",
      "PreToolUse",
      "--input",
      '{"tool_input":{"command":"rm -rf build"}}',
    );

    say("# Every change can be taken back.\n");
    await run("undo");
  })
);
