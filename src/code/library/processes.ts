/** The programs that a script starts. */

import { type Call, callUnknown } from "../evaluator/calls.ts";
import { truthOf } from "../evaluator/conditions.ts";
import { keyName, memberNamed } from "../evaluator/members.ts";
import type { Run } from "../evaluator/run.ts";
import {
  alternativesOf,
  contentsOf,
  fromOrigin,
  library,
  originsOf,
  textOf,
  UNKNOWN,
  type Value,
} from "../evaluator/values.ts";
import { HOLE, INPUT } from "../facts.ts";
import { delegate } from "./delegates.ts";
import type { Functions } from "./library.ts";
import { blurOutput } from "./output.ts";

type Options = ReadonlyMap<string, Value>;

function wordsOf(value: Value | undefined): string[] {
  if (value?.kind !== "box" || !value.isList) return value ? [HOLE] : [];
  const { items, isOpen } = contentsOf(value);
  return [...items.map(textOf), ...isOpen ? [HOLE] : []];
}

interface Streams {
  sharesInput: boolean;
  sharesOutput: boolean;
  /** The call gives the result of the finished program. */
  isAwaited?: boolean;
}

function start(
  run: Run,
  call: Call,
  command: string | string[],
  options: Options,
  streams: Streams,
): Value {
  const { sharesInput, sharesOutput } = streams;
  const handsOver = sharesInput && sharesOutput && typeof command !== "string" &&
    !options.has("cwd");
  const followed = handsOver && streams.isAwaited && delegate(run, command);
  if (followed) return followed;
  run.children.push({
    ...run.spot(call.at),
    command,
    isCaught: run.attempts.length > 0,
    hasOwnVariables: options.has("env"),
    hasOwnFolder: options.has("cwd") || run.folder !== run.start.folder ||
      run.isAdrift !== run.start.isAdrift,
  });
  if (sharesOutput) blurOutput(run);
  callUnknown(run, call, false);
  // A program that gets the whole input may be the one that decides.
  const getsInput =
    alternativesOf(options.get("input") ?? UNKNOWN).some(({ value }) =>
      textOf(value).includes(INPUT)
    ) ||
    (sharesInput && !run.facts.readsInput);
  if (getsInput && sharesOutput) run.gap("handed-over", call.at);
  return { ...library("process()"), origins: getsInput ? ["delegate"] : originsOf(call.args) };
}

function startFromPython(gives: "result" | "output" | "other") {
  return (run: Run, call: Call): Value => {
    const { args: [first], named: options = new Map<string, Value>() } = call;
    const given = first ?? options.get("args") ?? UNKNOWN;
    const isForShell = truthOf(run, options.get("shell") ?? UNKNOWN);
    const command = given.kind === "box"
      ? wordsOf(given)
      : isForShell
      ? textOf(given)
      : [textOf(given)];
    const isCaptured = gives === "output" || options.has("stdout") || options.has("capture_output");
    return start(run, call, command, options, {
      sharesInput: options.has("stdin") && textOf(options.get("stdin")) === INPUT ||
        !isCaptured && isScript(command),
      sharesOutput: !isCaptured,
      isAwaited: gives === "result",
    });
  };
}

function isScript(command: string | readonly string[]): boolean {
  return [command].flat().some((word) => /\.(py|[cm]?[jt]s|sh)$/.test(word));
}

function startFromNode(isForShell: boolean, isAwaited = false) {
  return (run: Run, call: Call): Value => {
    const [first, ...rest] = call.args;
    const given = rest.find((one) => one.kind === "box" && !one.isList);
    const options = given?.kind === "box" ? contentsOf(given).members : new Map<string, Value>();
    const list = rest[0] === given || rest[0]?.kind === "function" ? undefined : rest[0];
    const words = first?.kind === "box" ? wordsOf(first) : [textOf(first), ...wordsOf(list)];
    const stdio = options.get("stdio");
    const [input, output] = stdio?.kind === "box" ? wordsOf(stdio) : Array(2).fill(keyName(stdio));
    const streams = {
      sharesInput: input === "inherit" && isScript(words),
      sharesOutput: output === "inherit",
      isAwaited,
    };
    return start(
      run,
      call,
      isForShell || options.has("shell") ? words.join(" ") : words,
      options,
      streams,
    );
  };
}

export const PROCESSES: Functions = {
  "subprocess.run": startFromPython("result"),
  "subprocess.call": (run, call) =>
    memberNamed(run, startFromPython("result")(run, call), "returncode", call.at),
  "subprocess.check_call subprocess.Popen": startFromPython("other"),
  "subprocess.check_output": startFromPython("output"),
  "os.system": (run, call) =>
    start(run, call, textOf(call.args[0]), new Map(), { sharesInput: false, sharesOutput: true }),
  "os.execv os.execvp os.execve os.execvpe os.execl os.execlp": (run, { at }) => {
    run.gap("handed-over", at);
    run.facts.readsInput = true;
    blurOutput(run);
    run.setStatus(undefined);
    run.finish();
    return UNKNOWN;
  },
  "child_process.exec child_process.execSync": startFromNode(true),
  "child_process.spawnSync": startFromNode(false, true),
  "child_process.spawn child_process.execFile child_process.execFileSync Bun.spawn Bun.spawnSync":
    startFromNode(false),
  "shutil.which Bun.which": (run, { args: [name] }) => {
    run.facts.probed.add(keyName(name) ?? HOLE);
    return fromOrigin("machine");
  },
};
