/** What can be said of a program whose code is not followed. */

import { baseName } from "../../host/paths.ts";
import { type Gap, type GapCause, HOLE, INPUT } from "../../code/facts.ts";
import { programName } from "../known_programs.ts";
import { spelled } from "../launch.ts";
import { INERT, oneOf } from "../reach/kinds.ts";
import { filesWrittenBy } from "../writers.ts";
import { probe } from "./built_ins.ts";
import { noteOperands } from "./files.ts";
import type { Invocation } from "./model.ts";
import { note } from "./origins.ts";
import { jqCall, jqPaths, outputOf, print } from "./printing.ts";
import {
  gapAt,
  mayFail,
  type Origin,
  type Position,
  setStatus,
  type Success,
  type Trace,
} from "./state.ts";

/** Programs that print nothing on stdout when all is well. */
const SILENT = oneOf("mkdir touch rm cp mv ln chmod sleep logger notify-send afplay paplay say");

/** With those that are inert, the programs in which no code of the hook's can hide. */
const UTILITY = oneOf("mkdir rmdir touch rm tee find xargs osascript");

/**
 * Formatters, checkers and the like. They know nothing of hooks, and so make no decision for one.
 */
const TOOL = oneOf(
  `prettier eslint biome tsc stylelint markdownlint isort flake8 pylint mypy pyright
  rubocop goimports golangci-lint go cargo dotnet terraform pytest jest vitest pre-commit tmux sqlite3
  docker open xdg-open kill pkill`,
);

/** Programs that fail only by accident, where another's failure may be its answer. */
const CHORE = oneOf("cat jq mkdir mktemp touch cp mv chmod tee dirname realpath readlink");

const INSTALLS = /\b(install|add|sync|ci)\b/;

function successOf(program: string, args: readonly string[]): Success {
  const has = (option: RegExp) => args.some((arg) => option.test(arg));
  if (/^([ef]?grep|rg)$/.test(program)) return has(/^-[a-zA-Z]*v/) ? "test" : "match";
  if (program === "jq" && has(/^-[a-z]*e|^--exit-status/)) {
    return has(/\b(test|contains|startswith|endswith)\(|== *"/) ? "match" : "test";
  }
  return CHORE.test(program) ? "chore" : "work";
}

/** Why its output and status cannot be told, unless it is an everyday program. */
function causeOf(invocation: Invocation): GapCause | undefined {
  const { name, insight, interpreter, runner, script, inline, module, file, targets } = invocation;
  const tool = module ?? runner?.words[0]?.value ?? name;
  if (insight || (!script && TOOL.test(programName(tool)))) return undefined;
  if (runner && !script && INERT.test(programName(tool))) return undefined;
  if (module && (INERT.test(module) || module === "json.tool")) return undefined;
  const word = script ?? inline ?? targets[0]?.word;
  if (word?.value === undefined || interpreter?.takes === "stdin") return "chosen";
  return script || inline || file ? "unread" : "handed-over";
}

function noteEffects(trace: Trace, program: string, args: readonly string[]): void {
  const { written, shell } = trace;
  for (const name of filesWrittenBy(program, args)) {
    if (program !== "chmod") written.set(name, "content");
    else if (!written.has(name)) written.set(name, "mode");
  }
  if (written.has("") && INSTALLS.test(args.join(" "))) shell.variables.set("PATH", HOLE);
  // A program that is not known may be `cd`.
  shell.hasRunUnknown ||= program === "";
  const listsFiles = /^(uname|ls|find)$/.test(program) || args[0] === "ls-files";
  if (listsFiles) note(trace, "machine");
  if (program === "which") probe(trace, args);
}

/** Notes the fields that jq reads. Gives a gap if it builds JSON in a way that is not followed. */
function noteJq(trace: Trace, spot: Invocation, args: readonly string[], position: Position) {
  const { filter, takesStdin } = jqCall(args);
  const paths = takesStdin && position.stdin.trim() === INPUT ? jqPaths(filter) : [];
  const { code, offset, guards } = spot;
  if (paths.length > 0) trace.conduct.fields.push({ code, offset, guards, paths });
  return /\{\s*["\w]/.test(filter) ? gapAt(position, offset, "computed") : undefined;
}

/** `args` have holes for what is not known, and `origins` are theirs. */
export function runUnread(
  trace: Trace,
  invocation: Invocation,
  args: readonly string[],
  origins: readonly Origin[],
  position: Position,
): void {
  const { code, offset, guards, name, program: word, interpreter, file } = invocation;
  const spot = { code, offset, guards };
  const program = name && baseName(spelled(word));
  const isUtility = INERT.test(program) || UTILITY.test(program);
  if (isUtility) invocation.insight = "utility";
  trace.success = successOf(program, args);
  noteEffects(trace, program, args);
  const cause = causeOf(invocation);
  const gap: Gap | undefined = cause && gapAt(position, offset, cause);
  const readsStdin = noteOperands(trace, spot, program, args, position) ||
    (!!gap && !!(interpreter ?? file));
  if (readsStdin && position.stdin.includes(INPUT)) {
    trace.conduct.readsInput = true;
    note(trace, "input");
  }
  const text = outputOf(trace, program, args, position);
  const built = program === "jq" ? noteJq(trace, invocation, args, position) : undefined;
  const outputGap = text === undefined ? gap ?? built : undefined;
  if (outputGap) note(trace, outputGap);
  const isSilent = SILENT.test(program) || (program === "grep" && /^-\w*q/.test(args[0] ?? ""));
  const passedOn = readsStdin ? [...origins, ...position.piped ?? []] : text ? origins : [];
  if (!isSilent) print(trace, position, spot, text, outputGap ? [outputGap] : passedOn);
  setStatus(trace, text === undefined ? undefined : 0, undefined, gap);
  if (!isUtility || /grep|git|diff|cmp/.test(program)) mayFail(trace);
}
