import { Failure, UsageError } from "../../../host/errors.ts";
import { LIMITS } from "../../../host/limits.ts";
import { maskText } from "../../../text/mask.ts";
import type { Session } from "../../../client/session.ts";
import { answer, type Operation } from "../../../change/operation.ts";
import type { PlannedRun, TriedRun, TryRequest } from "../report.ts";
import type { SuiteCase } from "./format.ts";
import { failuresOf } from "./judge.ts";
import { readSuite, shortName } from "./read.ts";
import { play, type Stage, stageFor } from "./stage.ts";

const USUAL_SUITE = ".claude/hooks.test.yaml";

/** A hook spends much of its time waiting, and too many at once would make some time out. */
const JOBS_PER_CORE = 4;

/** Options of `test`. */
export interface TestRequest extends Pick<TryRequest, "trust" | "dryRun" | "signal"> {
  /** The suites to run. By default `.claude/hooks.test.yaml`. */
  files?: readonly string[];
  /** How many cases run at once. By default four for each core. */
  jobs?: number;
  /** Called at the start, and as each case ends. */
  onProgress?(done: number, total: number): void;
}

/** What came of one case. */
export interface CaseReport {
  /** As the suite gives it, masked, or else its number. */
  name: string;
  /** Its suite. */
  file: string;
  /** Where it starts there. */
  line: number;
  /** It has no failure. */
  passed: boolean;
  /** Why it failed, a sentence for each cause. */
  failures: string[];
  /** The hooks that ran, as `try` gives them. */
  runs: TriedRun[];
  /** In a dry run, those that would. */
  planned?: PlannedRun[];
}

/** What came of some suites. */
export interface TestReport {
  /** The version of this shape. */
  schema: 1;
  /** Nothing was run, so a case fails only for what is known beforehand. */
  dryRun: boolean;
  /** In the order of the suites. */
  cases: CaseReport[];
  /** Every case passed. */
  passed: boolean;
}

type Listed = Pick<CaseReport, "name" | "file" | "line"> & { one: SuiteCase };

function casesIn(session: Session, given: string): Listed[] {
  const { file, text, cases, lineOf } = readSuite(session, given);
  if (cases.length === 0) {
    const fault = text === undefined ? "does not exist" : "has no case";
    const name = shortName(session, file);
    throw new Failure(`${name} ${fault}. \`hookwarden try --save FILE\` adds a case to a suite`);
  }
  return cases.map((one, index) => ({
    name: maskText(one.name ?? `case ${index + 1}`),
    file,
    line: lineOf(["cases", index]),
    one,
  }));
}

async function runCase(stage: Stage, { one, ...heading }: Listed): Promise<CaseReport> {
  try {
    const played = await play(stage, one);
    const { runs, planned } = played.report;
    const failures = failuresOf(played, one.expect);
    return { ...heading, passed: failures.length === 0, failures, runs, planned };
  } catch (error) {
    // What would stop one `try`, such as a name that fits no hook, fails this case alone.
    if (!(error instanceof Failure)) throw error;
    return { ...heading, passed: false, failures: [maskText(error.message)], runs: [] };
  }
}

/** Runs suites. All are validated before any hook starts. The hooks really run. */
export const testHooks: Operation<TestRequest, TestReport> = async ({ session }, request) => {
  const { files = [], dryRun = false, signal, onProgress } = request;
  const { jobs = Math.min(JOBS_PER_CORE * navigator.hardwareConcurrency, LIMITS.suiteJobs) } =
    request;
  if (!Number.isInteger(jobs) || jobs < 1 || jobs > LIMITS.suiteJobs) {
    throw new UsageError(`--jobs takes a whole number from 1 to ${LIMITS.suiteJobs}`);
  }
  const listed = (files.length > 0 ? files : [USUAL_SUITE]).flatMap((one) => casesIn(session, one));
  const stage = await stageFor(session, request);
  const cases: CaseReport[] = [];
  const waiting = listed.entries();
  let done = 0;
  onProgress?.(done, listed.length);
  await Promise.all(Array.from({ length: jobs }, async () => {
    for (const [index, one] of waiting) {
      if (signal?.aborted) return;
      cases[index] = await runCase(stage, one);
      onProgress?.(++done, listed.length);
    }
  }));
  if (signal?.aborted) throw new Failure("Interrupted. The hooks were ended");
  return answer({ schema: 1, dryRun, cases, passed: cases.every(({ passed }) => passed) });
};
