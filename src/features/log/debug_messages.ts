import { attempt } from "../../host/errors.ts";
import { EVENTS } from "../../client/events.ts";
import { STATED_PROBLEMS } from "../../client/protocol/problems.ts";
import { readStderr } from "./client_words.ts";
import { isUnstarted, type Run, splitHookName } from "./run.ts";

/** Events outside the conversation, such as SessionEnd and PreCompact, have lines with no lead. */
const BARE_EVENT = String.raw`(?:${[...EVENTS.keys()].join("|")})(?::\S| \[)`;

const HEAD = new RegExp(String.raw`^(?:Hooks: |(?=${BARE_EVENT}))([A-Z]\w+(?::[^[]{1,200}?)?) \[`);
const TAIL = new RegExp(
  String.raw`\](?: \(plugin ([^\s()]+)\))? (?:(?:finished|completed) with status (-?\d+)|` +
    String.raw`timed out after (\d+)ms|(moved to the background|failed to start|cancelled))` +
    String.raw`(?: \((\d+)ms\))?\r?$`,
);

/** A hook's output. It follows the line that ends the run, and names the event but not the hook. */
const RESULT = /^Hook ([A-Z]\S+) \(\w+\) (?:success:|error: status code (-?\d+))\s?/;

/** The other messages that bear on a run. */
const BACKGROUND =
  /^Hooks: (?:(Registering async hook )|Creating attachment for )?(async_hook_\d+)/;
const ON_FAILURE = /^Hooks: \w+ command hook [a-z ]+; blocking \(onFailure/;
const DENIAL = /^Hook (\w+) \(.*?\) returned permissionDecision: deny/s;
const UNSPAWNED = /^Hook command failed to spawn \((\w+)/;
const COMPACTION_BLOCKED = /^Compaction blocked by PreCompact hook: \[(.*?)\]: /s;
const NOT_RUN = "] failed to run: ";

/** Tried where a line's message starts, it spares most lines every other test. */
export const ABOUT_HOOKS = new RegExp(
  `"?(?:Hooks?:? (?!output|JSON|Checking|Parsed|Initial)|Compaction blocked|${BARE_EVENT})`,
  "y",
);

const UNSTARTED: Partial<Run> = {
  stated: "failed",
  problem: STATED_PROBLEMS.unstarted,
  exitCode: undefined,
};

const ENDINGS: Readonly<Record<string, Partial<Run>>> = {
  "moved to the background": { stated: "background", durationMs: undefined },
  "failed to start": UNSTARTED,
  "cancelled": { stated: "cancelled" },
};

/** More than ever run at once, for a log that does not say when they end. */
const MAX_IN_BACKGROUND = 100;

/** Output that comes later than this after a run is rather that of one in the background. */
const RESULT_DELAY_MS = 50;

/** The ending is looked for only this far back, however long the command is. */
const TAIL_CHARS = 400;

/** The run that a message ends, unless the message is damaged. */
function parseEnding(message: string, head: RegExpExecArray, time: number): Run | undefined {
  const tail = TAIL.exec(message.slice(-TAIL_CHARS));
  const { event, subject } = splitHookName(head[1] ?? "");
  if (!tail) {
    const end = message.indexOf(NOT_RUN);
    if (end < 0) return undefined;
    const said = readStderr(`Failed to run: ${message.slice(end + NOT_RUN.length)}`);
    return { time, event, subject, command: message.slice(head[0].length, end), ...said };
  }
  const [ending, plugin, status, timeout, other, duration] = tail;
  const run: Run = {
    time,
    event,
    subject,
    command: message.slice(head[0].length, -ending.length),
    // A line with no lead never names a plugin.
    plugin: plugin ?? (message.startsWith("Hooks: ") ? "" : undefined),
    stated: undefined,
    exitCode: status === undefined ? undefined : Number(status),
    durationMs: duration === undefined ? undefined : Number(duration),
    stdout: undefined,
    stderr: undefined,
  };
  if (timeout) return { ...run, stated: "timeout", timeoutMs: Number(timeout) };
  // Nothing but its timeout cancels a hook once the session is ending.
  if (other === "cancelled" && event === "SessionEnd") return { ...run, stated: "timeout" };
  return other ? { ...run, ...ENDINGS[other] } : run;
}

/** The client redacts its log with no regard for quotes, which can break JSON that was sound. */
function unlessMangled(stdout: string): string {
  const isSuspect = stdout.startsWith("{") && stdout.includes("[REDACTED]");
  return isSuspect && !attempt(() => JSON.parse(stdout)) ? "" : stdout;
}

/** Each stream has a heading, except the stdout of a success that has no stderr. */
function parseOutput(text: string, isSuccess: boolean): Partial<Run> {
  if (text.startsWith("stderr:\n")) return readStderr(text.slice("stderr:\n".length));
  if (!text.startsWith("stdout:\n")) return { stdout: isSuccess ? unlessMangled(text) : "" };
  const [, stdout = "", stderr = ""] = /^stdout:\n(.*?)(?:\nstderr:\n(.*))?$/s.exec(text) ?? [];
  return { stdout: unlessMangled(stdout), ...readStderr(stderr) };
}

/** Puts together the messages about each run. */
export class Assembler {
  /** The latest run, of which more may be said. */
  open: Run | undefined;
  #hasResult = false;
  /** What a message has said of the run that is about to end. */
  #foretold: Partial<Run> | undefined;
  /** The event of a hook that could not be started, whose line is about to come. */
  #unspawned: string | undefined;
  readonly #inBackground = new Map<string, Run>();

  /** Gives a run that the message completes, and null for a hook's message that is damaged. */
  read(message: string, time: number): Run | undefined | null {
    if (Number.isNaN(time)) return null;
    const head = HEAD.exec(message);
    if (head) {
      const run = parseEnding(message, head, time);
      if (!run) return null;
      // A line with no lead makes up an exit code for it.
      if (run.event === this.#unspawned && run.exitCode === 1) Object.assign(run, UNSTARTED);
      this.#unspawned = undefined;
      return this.#begin(run);
    }
    const result = RESULT.exec(message);
    if (result) return this.#addResult(message, result, time);
    const [, blocker] = COMPACTION_BLOCKED.exec(message) ?? [];
    if (blocker !== undefined) {
      const run: Run = { time, event: "PreCompact", command: blocker, isSequel: true };
      return this.#begin({ ...run, stated: "blocked" });
    }
    const [, isNew, processId] = BACKGROUND.exec(message) ?? [];
    const [, unspawned] = UNSPAWNED.exec(message) ?? [];
    if (isNew) this.#foretold = { processId };
    else if (processId) this.#inBackground.delete(processId);
    else if (unspawned) this.#unspawned = unspawned;
    else if (this.open && ON_FAILURE.test(message)) this.open.blocksOnFailure = true;
    else if (this.open && DENIAL.exec(message)?.[1] === this.open.event) {
      this.open.stated = "blocked";
    }
    return undefined;
  }

  #begin(run: Run): Run | undefined {
    const { open } = this;
    if (open && run.problem === STATED_PROBLEMS.rejected && open.command === run.command) {
      this.open = { ...open, ...run };
      return undefined;
    }
    this.open = this.#foretold ? Object.assign(run, this.#foretold) : run;
    this.#foretold = undefined;
    this.#hasResult = false;
    if (run.stated === "background" && run.processId) {
      if (this.#inBackground.size === MAX_IN_BACKGROUND) this.#inBackground.clear();
      this.#inBackground.set(run.processId, run);
    }
    return open;
  }

  #addResult(message: string, [lead, name = "", status]: RegExpExecArray, time: number) {
    const { event, subject } = splitHookName(name);
    const isNamed = (run: Run) => run.event === event && run.subject === subject;
    const exitCode = Number(status ?? 0);
    const said = parseOutput(message.slice(lead.length), status === undefined);
    const stated = said.stated ?? (status === undefined ? "ok" : exitCode ? undefined : "failed");
    const waiting = Array.from(this.#inBackground.values()).filter(isNamed);
    const { open } = this;
    const isOwn = open && !this.#hasResult && isNamed(open) &&
      (isUnstarted(said)
        ? isUnstarted(open) && said.problem !== STATED_PROBLEMS.refused
        : open.exitCode !== undefined &&
          (open.exitCode === exitCode || "exitCode" in said)) &&
      (waiting.length === 0 || time - open.time <= RESULT_DELAY_MS);
    if (isOwn) {
      Object.assign(open, said, { stated, exitCode: open.exitCode });
      this.#hasResult = true;
      return undefined;
    }
    // A hook that the client will not start has no other line.
    if (said.stated && "exitCode" in said) return this.#begin({ time, event, subject, ...said });
    const [{ processId, command } = { processId: undefined, command: undefined }] = waiting;
    if (!processId || waiting.some((run) => run.command !== command)) return undefined;
    this.#inBackground.delete(processId);
    return this.#begin({ time, event, subject, command, processId, exitCode, ...said });
  }
}
