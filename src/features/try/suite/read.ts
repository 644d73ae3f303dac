import * as v from "valibot";
import { Failure, UsageError } from "../../../host/errors.ts";
import { readFile } from "../../../host/files.ts";
import { below } from "../../../host/paths.ts";
import { asList, asText, type JsonPath, valueAt } from "../../../text/json.ts";
import { BOM } from "../../../text/json_text.ts";
import { maskText } from "../../../text/mask.ts";
import { didYouMean } from "../../../text/suggest.ts";
import { EVENTS } from "../../../client/events.ts";
import { decode } from "../../../client/json_file.ts";
import { fromCwd, type Session } from "../../../client/session.ts";
import { KEYS_BY_DEPTH, SUITE, type SuiteCase } from "./format.ts";
import { type Fault, type Parsed, parseSuite } from "./syntax.ts";

/** A suite's file. One that is absent or empty has no case. */
export interface Suite extends Parsed {
  file: string;
  /** Without its byte order mark. Undefined when there is no file. */
  text?: string;
  cases: readonly SuiteCase[];
}

interface Complaint {
  path: JsonPath;
  cause: string;
}

function isUnknownKey({ expected }: v.BaseIssue<unknown>): boolean {
  return expected === "never";
}

function complaintOf(issue: v.BaseIssue<unknown>): Complaint {
  const path = issue.path?.map(({ key }) => key as string | number) ?? [];
  const key = asText(path.at(-1));
  const subject = key === undefined
    ? path.length === 0 ? "a suite" : `an item of "${path.at(-2)}"`
    : `"${maskText(key)}"`;
  if (isUnknownKey(issue)) {
    const known = KEYS_BY_DEPTH[path.length] ?? [];
    const hint = didYouMean(key ?? "", known) || ` There are: ${known.join(", ")}.`;
    return { path, cause: `there is no key ${subject} here.${hint}` };
  }
  if (issue.type === "strict_object") return { path, cause: `${subject} is missing` };
  const hint = key === "event" && didYouMean(String(issue.input), EVENTS.keys());
  return { path, cause: `${subject} ${issue.message}${hint ? `.${hint}` : ""}` };
}

function complaintAbout(value: unknown): Complaint | undefined {
  const result = v.safeParse(SUITE, value);
  if (result.success) {
    const index = result.output.cases.findIndex(({ event, hooks, input }) =>
      !event && !hooks && !input?.hook_event_name
    );
    return index < 0 ? undefined : { path: ["cases", index], cause: '"event" is missing' };
  }
  // Having no case is no fault of form: `test` fails on it, and `try --save` adds the first.
  const issues = result.issues.filter(({ path, input }) =>
    !(path?.length === 1 && path[0].key === "cases" && JSON.stringify(input ?? []) === "[]")
  );
  // A misspelt key is a missing one too, and its spelling is the better hint.
  const issue = issues.find(isUnknownKey) ?? issues[0];
  return issue && complaintOf(issue);
}

/** An error's length is bounded, so it names a file from the working folder where it can. */
export function shortName({ host, cwd }: Session, file: string): string {
  return below(host.platform, cwd, file) || file;
}

/** Reads and validates a suite. Whatever is not in its format is wrong usage. */
export function readSuite(session: Session, given: string): Suite {
  const file = fromCwd(session, given);
  const name = shortName(session, file);
  const refusal = ({ line, cause }: Fault) => new UsageError(`${name}:${line}: ${cause}`);
  const content = readFile(session.host, file);
  if (content.state === "unreadable") throw new Failure(`Cannot read ${name}: ${content.cause}`);
  const text = content.state === "read"
    ? decode(content.bytes).replace(new RegExp(`^${BOM}`), "")
    : undefined;
  // Decoding has put this in the place of each byte that it could not read.
  const garbled = text?.split("\n").findIndex((line) => /[\ufffd\0]/.test(line)) ?? -1;
  if (garbled >= 0) throw refusal({ line: garbled + 1, cause: "it is not UTF-8. Save it as that" });
  const parsed = parseSuite(file, text ?? "");
  if ("cause" in parsed) throw refusal(parsed);
  const complaint = complaintAbout(parsed.value ?? {});
  if (complaint) throw refusal({ line: parsed.lineOf(complaint.path), cause: complaint.cause });
  // The validator's own copy would lack a key such as `constructor`.
  const cases = asList(valueAt(parsed.value, ["cases"])) as readonly SuiteCase[];
  return { ...parsed, file, text, cases };
}
