/** Follows a handler's own text. The session hook needs no more, so nothing here reads a script. */

import { attempt } from "../../host/errors.ts";
import { LIMITS } from "../../host/limits.ts";
import { asText, type JsonObject } from "../../text/json.ts";
import { argsOf } from "../../client/handlers.ts";
import { shellOf } from "../../client/hook_shell.ts";
import { namedEvent } from "../../client/events.ts";
import { HOLE, INPUT, noFacts, type Occasion } from "../../code/facts.ts";
import { argumentWords } from "../launch.ts";
import type { ShellContext } from "../model.ts";
import { parseShell } from "../parse.ts";
import { isDash } from "./dialect.ts";
import { visit } from "./flow.ts";
import { inProcess } from "./forks.ts";
import type { Conduct } from "./model.ts";
import { runShellCode } from "./shell_code.ts";
import { startProgram } from "./starts.ts";
import type { Enter, Position, Trace } from "./state.ts";

/** The surroundings of a handler's command. Undefined when its shell is none that we can read. */
export function contextFor(handler: JsonObject, context: ShellContext): ShellContext | undefined {
  const shell = shellOf(handler, context);
  if (shell === "none") return context.withoutShell ?? context;
  return shell === "sh" || shell === "git-bash" ? context : undefined;
}

function isOneCommand({ host }: ShellContext, text: string): boolean {
  const { commands: [only, second], errors } = parseShell(text, host);
  return !errors?.length && !second && !only?.background && only?.command.type === "Command" &&
    only.command.prefix.length === 0 && only.command.redirects.length === 0;
}

function newTrace(
  context: ShellContext,
  usesShell: boolean,
  occasion: Occasion,
  enter?: Enter,
): Trace {
  const trace: Trace = {
    occasion,
    context,
    conduct: {
      ...noFacts(),
      context,
      invocations: [],
      routes: [],
      calls: [],
      isSimple: false,
      usesShell,
    },
    shell: {
      variables: new Map(context.variables).set("PATH", context.searchPath ?? HOLE),
      functions: new Map(),
      folder: context.cwd,
      isAdrift: true,
      moves: [],
      guards: [],
      routes: [{ prints: [], isOpaque: false, status: 0 }],
      stopsOnError: false,
    },
    written: new Map(),
    carried: new Map(),
    success: "work",
    budget: LIMITS.scriptNodes,
    visit: (node, position) => visit(trace, node, position),
    enter,
  };
  return trace;
}

/** Adds the gaps that show only once the hook has ended. */
function finished({ conduct, shell: { routes } }: Trace): Conduct {
  for (const { statusGap } of routes) if (statusGap) conduct.gaps.push(statusGap);
  return { ...conduct, routes };
}

/**
 * Follows a handler as it was meant, even on a machine that lacks the POSIX shell that it was
 * written for. Gives undefined for PowerShell, and for code past the limits.
 */
export function followHandler(
  handler: JsonObject,
  context: ShellContext,
  occasion: Occasion = { event: namedEvent("") },
  enter?: Enter,
): Conduct | undefined {
  const command = asText(handler.command);
  const args = argsOf(handler);
  if (command === undefined || (!args && handler.shell === "powershell")) return undefined;
  if (command.length > LIMITS.commandChars) return undefined;
  const trace = newTrace(context, !args, occasion, enter);
  const { conduct } = trace;
  const code = { text: command, at: { argument: 0, offset: 0 }, placeAt: () => undefined };
  const top: Position = {
    code,
    isDash: !args && isDash(context.host, "/bin/sh"),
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
  return attempt(() => {
    inProcess(trace, top, (position) => {
      if (!args) return runShellCode(trace, code, position);
      const fields = argumentWords([command, ...args], context)
        .map((word) => ({ ...word, partial: word.value ?? HOLE }));
      conduct.calls.push(fields);
      conduct.usesFolder = fields.some(({ text }) => text.includes("CLAUDE_PROJECT_DIR"));
      startProgram(trace, fields, new Map(), position, 0);
    });
    conduct.isSimple = conduct.calls.length === 1 && (!!args || isOneCommand(context, command));
    return finished(trace);
  });
}

/** What a handler's own text means to start. Undefined as well for text with a syntax error. */
export function commandAsWritten(handler: JsonObject, context: ShellContext): Conduct | undefined {
  const conduct = followHandler(handler, context);
  const isBroken = conduct?.flaws.some(({ kind, code }) =>
    kind === "syntax" && code === conduct.codes[0]
  );
  return isBroken ? undefined : conduct;
}

/** What a handler's own text would start on this machine. Undefined when that cannot be told. */
export function commandOf(handler: JsonObject, context: ShellContext): Conduct | undefined {
  const own = contextFor(handler, context);
  return own && commandAsWritten(handler, own);
}
