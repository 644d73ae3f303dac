import { UsageError } from "../host/errors.ts";
import { write } from "../host/terminal.ts";
import { errorLine } from "../text/escape.ts";
import { EXIT } from "./common.ts";

async function dispatch(args: readonly string[]): Promise<number> {
  const [command, ...rest] = args;
  // The everyday reports leave nothing to parse, and the parser would be a tenth of their time.
  if (rest.every((arg) => arg === "--json")) {
    const flags = { json: rest.length > 0 };
    if (command === "list") return (await import("./list.ts")).run(flags);
    if (command === "doctor") return (await import("./doctor.ts")).run(flags);
  }
  return (await import("./app.ts")).parseAndRun(args);
}

/** Runs one command line, and returns its exit code. A failure ends in one line on stderr. */
export async function runCommandLine(args: readonly string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    write("stderr", `${errorLine(error)}\n`);
    return error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
