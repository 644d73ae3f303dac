import { Failure, UsageError } from "../../../host/errors.ts";
import { asObject, canonical } from "../../../text/json.ts";
import { hooksNamed } from "../../../inventory/lookup.ts";
import { nameOf } from "../../../inventory/names.ts";
import { occurrenceOf } from "../../../inventory/occurrence.ts";
import type { ReplaceText } from "../../../change/change.ts";
import { answer, type Operation } from "../../../change/operation.ts";
import type { TryReport, TryRequest } from "../report.ts";
import type { SuiteCase } from "./format.ts";
import { failuresOf } from "./judge.ts";
import { placesOf } from "./places.ts";
import { readSuite, shortName, type Suite } from "./read.ts";
import { expectationOf, nameFor, portableInput, withoutSecrets } from "./record.ts";
import { play, type Stage, stageFor } from "./stage.ts";
import { parseSuite } from "./syntax.ts";

/** Options of `try --save`. */
export interface SaveRequest extends TryRequest {
  /** The suite to add the case to. It is made if it does not exist. */
  save: string;
}

/** What `try --save` found, and what it did with the suite. */
export interface SaveReport extends TryReport {
  /** The suite. */
  file: string;
  /** The case that the suite now has. Absent in a dry run, and when there are `failures`. */
  case?: SuiteCase;
  /** Why the result is not fit to be an expectation. */
  failures: string[];
  /** The number that `undo` takes. Absent when the suite had the case already. */
  change?: number;
}

/** A name outlasts an edit of its hook, and an id does not. */
async function lastingWord({ nameable: { hooks } }: Stage, word: string, event?: string) {
  const [hook] = await hooksNamed(hooks, word, event);
  const name = nameOf(hook.entry);
  const [namesake] = await hooksNamed(hooks, name, hook.event).catch(() => []);
  return namesake === hook ? name : hook.id;
}

/** The one span in which the suite's text gains the case. It is checked by reading it back. */
function addition(suite: Suite, added: SuiteCase): ReplaceText {
  const { file, text: old = "", value, cases } = suite;
  const { cases: written } = asObject(value);
  const text = suite.spliced(
    written
      ? { op: "insert", path: ["cases", cases.length], value: added }
      : { op: written === null ? "replace" : "insert", path: ["cases"], value: [added] },
  );
  const after = parseSuite(file, text);
  if ("cause" in after) throw new Failure(after.cause);
  if (canonical(after.value) !== canonical({ ...asObject(value), cases: [...cases, added] })) {
    throw new Failure("the case would not be read back as it is meant");
  }
  let [offset, tail] = [0, 0];
  while (offset < old.length && old[offset] === text[offset]) offset++;
  while (offset + tail < old.length && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  const span = (whole: string) => whole.slice(offset, whole.length - tail);
  return { kind: "text", file, offset, from: span(old), to: span(text) };
}

/** Runs an occurrence as `test` would, and adds it to a suite with its result as the expectation. */
export const saveCase: Operation<SaveRequest, SaveReport> = async ({ session }, request) => {
  const { ids = [], event, match, expect: verdict } = request;
  const { pluginDirs: _, ...others } = session.flags;
  if (Object.values(others).some(Boolean)) {
    throw new UsageError("Of the client's flags, --save takes only --plugin-dir, as test does");
  }
  await occurrenceOf(request);
  const suite = readSuite(session, request.save);
  const { file } = suite;
  const stage = await stageFor(session, request);
  const words = await Promise.all(ids.map((id) => lastingWord(stage, id, event)));
  const hooks = words.length > 0 ? words : undefined;
  const input = portableInput(request.input, placesOf(session));
  const played = await play(stage, { event, match, hooks, input });
  const { report } = played;
  const unsaved = (failures: string[]) =>
    answer({ ...report, file, failures, passed: report.passed && failures.length === 0 });
  if (!report.effect) return unsaved([]);

  const expect = expectationOf(played, report.effect);
  const failures = failuresOf(played, verdict ? { verdict } : expect);
  if (failures.length > 0) return unsaved(failures);
  const occurrence = { event: report.event, match: report.match, hooks };
  const unnamed = { ...occurrence, input: withoutSecrets(input), expect };
  if (canonical(unnamed.input) !== canonical(input)) {
    const again = failuresOf(await play(stage, unnamed), expect);
    if (again.length > 0) {
      return unsaved([
        "The input has a secret, and with that masked the result differs.",
        ...again,
      ]);
    }
  }
  const added: SuiteCase = JSON.parse(JSON.stringify({ name: nameFor(unnamed), ...unnamed }));
  const twin = suite.cases.find((one) =>
    canonical({ ...one, name: undefined }) === canonical(unnamed)
  );
  const saved = { ...report, file, case: { ...added, name: twin?.name ?? added.name }, failures };
  if (twin) return answer(saved);
  try {
    return {
      changes: [addition(suite, added)],
      journal: { command: "try --save" },
      report: ({ change }) => ({ ...saved, change }),
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure(`Left ${shortName(session, file)} unchanged: ${error.message}`);
  }
};
