import { cached } from "../host/cached.ts";
import { attempt, causeOf, Failure } from "../host/errors.ts";
import { modeOf, readFile, realOrGiven } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { inMebibytes, LIMITS } from "../host/limits.ts";
import { type PendingFile, withPending } from "../host/pending.ts";
import { BOM } from "../text/json_text.ts";
import { decode, isUtf16, readJsonFile, valueOf } from "../client/json_file.ts";
import { Machine } from "../inventory/machine.ts";
import type { Change, FileChange, ReplaceText, SetMode, ValueChange } from "./change.ts";
import { modeHunk } from "./preview.ts";
import { assertReplaceable, sameBytes } from "./replace.ts";
import { type Format, formatOf, rewrite } from "./rewrite.ts";

/** What a list of changes comes to in one file. Nothing is written yet. */
export interface Edit extends PendingFile {
  file: string;
  /** The bytes that the changes were worked out on; null for no file. Unread for a mode alone. */
  old?: Uint8Array | null;
  /** The mode that a change of mode was worked out on. */
  oldMode?: number;
  made: FileChange[];
  diff(): string[];
}

function encode(text: string, asUtf16: boolean): Uint8Array {
  if (!asUtf16) return new TextEncoder().encode(text);
  return new Uint8Array(Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0)).buffer);
}

/** The bytes of a file that is to be changed; null when there is none. */
export function bytesOf(host: Host, file: string): Uint8Array | null {
  const content = readFile(host, file);
  if (content.state === "unreadable") throw new Failure(content.cause);
  return content.state === "read" ? content.bytes : null;
}

export function leftUnchanged(file: string, error: unknown): Failure {
  return new Failure(`Left ${file} unchanged: ${causeOf(error)}`, { cause: error });
}

/** The value of a JSON file that is about to be changed. Throws when it could not be. */
export function settingsToChange(host: Host, file: string): unknown {
  const json = readJsonFile(host, file);
  if (json.state !== "unreadable" && json.state !== "invalid") return valueOf(json);
  throw leftUnchanged(file, new Failure("cause" in json ? json.cause : "it is not valid JSON"));
}

function stageText(
  host: Host,
  file: string,
  changes: readonly (ValueChange | ReplaceText)[],
  exact: Uint8Array | null | undefined,
  format?: Format,
) {
  if (changes.length === 0) return undefined;
  const old = bytesOf(host, file);
  const source = old ? decode(old) : "";
  const mark = source.startsWith(BOM) ? BOM : "";
  const change = () => rewrite(source.slice(mark.length), changes, format);
  // With the bytes known, the changes only explain them, and need not find their places.
  const { text, made, hunks } = exact === undefined
    ? change()
    : attempt(change) ?? { text: "", made: [...changes], hunks: () => [] };
  if (made.length === 0 && exact === undefined) return undefined;
  assertReplaceable(host, file);
  const asUtf16 = !!old && isUtf16(old);
  if (old && !sameBytes(encode(source, asUtf16), old)) {
    throw new Failure("it holds bytes that are not valid text, which an edit would change");
  }
  const bytes = exact === undefined ? encode(mark + text, asUtf16) : exact;
  if (bytes && bytes.length > LIMITS.fileBytes) {
    throw new Failure(`it would grow past the limit of ${inMebibytes(LIMITS.fileBytes)}`);
  }
  return { old, bytes, made, hunks };
}

/** Only the bits that a change names are touched, so a later `chmod` of others stays. */
function stageMode(host: Host, file: string, changes: readonly SetMode[]) {
  if (changes.length === 0) return undefined;
  const from = modeOf(host, file);
  const to = changes.reduce((mode, { from, to }) => (mode & ~(from & ~to)) | (to & ~from), from);
  return to === from ? undefined : { kind: "mode", file, from, to } as const;
}

/**
 * Works out what `changes` make of each file, and throws if any file cannot take them. `exact` has
 * the bytes that a file is known to come to, which spares it even a change of spacing.
 */
export async function stage(
  host: Host,
  changes: readonly Change[],
  exact?: ReadonlyMap<string, Uint8Array | null>,
): Promise<Edit[]> {
  const onFiles = changes.filter((change) => change.kind !== "remember");
  // Two names may lead to one file, as when a project's settings are a link to the user's.
  const byFile = Map.groupBy(onFiles, ({ file }) => realOrGiven(host, file));
  const formats = await Promise.all(
    [...byFile.values()].map(([first]) => formatOf(first?.file ?? "")),
  );
  return [...byFile.values()].flatMap((members, index) => {
    const file = members[0]?.file ?? "";
    try {
      const text = stageText(
        host,
        file,
        members.filter((one) => one.kind !== "mode"),
        exact?.get(file),
        formats[index],
      );
      const mode = stageMode(host, file, members.filter((one) => one.kind === "mode"));
      if (!text && !mode) return [];
      return {
        file,
        old: text?.old,
        bytes: text?.bytes,
        mode: mode?.to,
        oldMode: mode?.from,
        made: (text?.made ?? []).concat(mode ?? []).map((one) => ({ ...one, file })),
        diff: () =>
          [`--- ${file}`].concat(text?.hunks() ?? [], mode ? modeHunk(mode.from, mode.to) : []),
      };
    } catch (error) {
      throw leftUnchanged(file, error);
    }
  });
}

/** The machine as it would be with these edits made. */
export function afterEdits(
  machine: Machine,
  edits: readonly (PendingFile & { file: string })[],
): Machine {
  const host = withPending(machine.session.host, new Map(edits.map((edit) => [edit.file, edit])));
  return new Machine({ ...machine.session, host: cached(host) });
}
