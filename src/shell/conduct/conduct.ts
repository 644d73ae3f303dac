import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import { asText, type JsonObject } from "../../text/json.ts";
import { argsOf } from "../../client/handlers.ts";
import { contextFor } from "../analysis.ts";
import type { ShellContext } from "../model.ts";
import { argumentWords } from "../parse.ts";
import { isDash } from "./dialect.ts";
import { visit } from "./flow.ts";
import { type Conduct, HOLE, INPUT } from "./model.ts";
import { outputOf } from "./printing.ts";
import { runShellCode, startProgram } from "./starts.ts";
import { inProcess, type Position, spotOf, type Trace, write } from "./state.ts";

/** Follows a `command` handler through the scripts that it starts and sources. Nothing is run. */
export function conductOf(handler: JsonObject, machine: ShellContext): Conduct | undefined {
  const command = asText(handler.command);
  const args = argsOf(handler);
  if (command === undefined || command.length > LIMITS.commandChars) return undefined;
  const context = contextFor(handler, machine);
  if (!context) return undefined;
  const conduct: Conduct = {
    codes: [],
    steps: [],
    routes: [],
    variables: [],
    fields: [],
    flaws: [],
    assigned: new Set(),
    loadsUnknown: false,
    hasOtherRoutes: false,
    isPartial: false,
    usesFolder: !!args && [command, ...args].some((text) => text.includes("CLAUDE_PROJECT_DIR")),
  };
  const trace: Trace = {
    context,
    conduct,
    shell: {
      variables: new Map(context.variables).set("PATH", context.searchPath ?? HOLE),
      functions: new Map(),
      folder: context.cwd,
      moves: [],
      guards: [],
      routes: [{ prints: [], isOpaque: false, status: 0 }],
      stopsOnError: false,
    },
    written: new Set(),
    budget: LIMITS.scriptNodes,
    visit: (node, position) => visit(trace, node, position),
  };
  const code = { text: command, placeAt: () => undefined };
  const top: Position = {
    code,
    isDash: isDash(context.host, "/bin/sh"),
    stdin: INPUT,
    stdout: "stdout",
    stderr: "stderr",
    isCaught: false,
    isTested: false,
    depth: 0,
    exited: [],
    returned: [],
    broken: [],
  };
  // Code past the budget, or nested past the stack, is not examined at all.
  return attempt(() => {
    inProcess(trace, top, (position) => {
      if (!args) return runShellCode(trace, code, position);
      const words = argumentWords([command, ...args], context)
        .map(({ text, value = HOLE }) => ({ text, value }));
      const [name = "", ...rest] = words.map(({ value }) => value);
      const text = outputOf(trace, name, rest, { ...position, isDash: false });
      if (text === undefined) startProgram(trace, words, new Map(), position, 0);
      else write(trace, "stdout", spotOf(trace, position, 0), text);
    });
    return { ...conduct, routes: trace.shell.routes };
  });
}
