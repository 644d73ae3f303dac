import {
  commandLine,
  exit,
  forbidPrograms,
  reportPermissions,
  setUpStackTraces,
} from "./host/terminal.ts";
import { runSessionStart } from "./cli/session_start.ts";

setUpStackTraces();
if (commandLine[commandLine[0] === "-C" ? 2 : 0] !== "try") forbidPrograms();
reportPermissions();
const isHook = commandLine[0] === "session-start";

// The hook runs at every session start, so it goes ahead of the argument parser and every library.
if (isHook && commandLine.length === 1) {
  await runSessionStart();
  exit(0);
}
const code = await (await import("./cli/dispatch.ts")).runCommandLine(commandLine);
exit(isHook ? 0 : code);
