import { attempt, causeOf, Failure } from "../host/errors.ts";
import { isFolder, readFile } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { type JsonDocument, jsonDocument } from "../text/document.ts";
import { fingerprint } from "../text/hash.ts";
import { BOM, type JsonText, parseJson } from "../text/json_text.ts";
import { type Operation, splice } from "../text/splice.ts";
import { decode, isUtf16 } from "../client/json_file.ts";
import type { Session } from "../client/session.ts";
import { addRecord, backupPath, type Command, dropRecord, trimJournal } from "../state/journal.ts";
import { withLock } from "../state/locked.ts";
import type { PluginSwitch } from "../state/memory.ts";
import { assertReplaceable, holds, replaceFile, sameBytes, writeTarget } from "./replace.ts";

/** A file as it is at the moment of planning. An absent or blank one reads as `{}`. */
export interface Current {
  json: JsonText;
  document: JsonDocument;
  /** Of its exact text; null when there is no file. */
  fingerprint: string | null;
}

export interface Plan {
  operations: Operation[];
  /** The bytes to write in place of splicing, when they are known; null deletes the file. */
  exact?: Uint8Array | null;
  pluginSwitches?: PluginSwitch[];
}

/** Decides on the file as it is now. It is asked again if another writer gets in first. */
export type Planner = (current: Current) => Plan | Promise<Plan>;

/** A change that was made and read back, or in a dry run one that would be made. */
export interface Edit {
  file: string;
  before: Current;
  operations: Operation[];
  backup?: string;
}

/** The file was replaced, but reading it back did not show what was written. */
export class Unconfirmed extends Failure {}

export interface Editor {
  /** Gives undefined when the planner finds nothing to do. */
  edit(file: string, planner: Planner): Promise<Edit | undefined>;
  /** The number under which the journal groups these edits, once there is one. */
  change?: number;
}

const MAX_PLANS = 4;
const CLIENT_LOCK_POLLS = 20;
const CLIENT_LOCK_POLL_MS = 25;

/** The client locks with a folder of this name. A file of that name is amplihack's, and stays. */
async function waitForClient(host: Host, file: string): Promise<void> {
  for (let poll = 0; poll < CLIENT_LOCK_POLLS && isFolder(host, `${file}.lock`); poll++) {
    await host.sleep(CLIENT_LOCK_POLL_MS);
  }
}

function encode(text: string, asUtf16: boolean): Uint8Array {
  if (!asUtf16) return new TextEncoder().encode(text);
  return new Uint8Array(Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0)).buffer);
}

export function currentOf(file: string, bytes: Uint8Array | null): Current {
  const source = bytes && decode(bytes);
  const parsed = parseJson(source ?? "");
  if (parsed.state === "unreadable") throw new Failure(parsed.cause);
  if (parsed.state === "invalid") throw new Failure("it is not valid JSON");
  const json: JsonText = parsed.state === "empty"
    ? { ...parsed, state: "parsed", text: "{}\n", value: {} }
    : parsed;
  const document = jsonDocument(file, json.text);
  return { json, document, fingerprint: source === null ? null : fingerprint(source) };
}

function splicedBytes({ json, document }: Current, old: Uint8Array | null, plan: Plan) {
  const asUtf16 = !!old && isUtf16(old);
  if (old && !sameBytes(encode(decode(old), asUtf16), old)) {
    throw new Failure("it holds bytes that are not valid text, which an edit would change");
  }
  const text = splice(json.text, plan.operations, document.tree());
  return encode(json.hasBom ? BOM + text : text, asUtf16);
}

class FileEditor implements Editor {
  change?: number;
  readonly #session: Session;
  readonly #command: Command;
  readonly #isDryRun: boolean;

  constructor(session: Session, command: Command, isDryRun: boolean) {
    this.#session = session;
    this.#command = command;
    this.#isDryRun = isDryRun;
  }

  async edit(file: string, planner: Planner): Promise<Edit | undefined> {
    try {
      for (let plans = 0; plans < MAX_PLANS; plans++) {
        const outcome = await this.#tryEdit(file, planner);
        if (outcome !== "overtaken") return outcome;
      }
      throw new Failure("another program keeps changing it");
    } catch (error) {
      if (error instanceof Unconfirmed) throw error;
      throw new Failure(`Left ${file} unchanged: ${causeOf(error)}`);
    }
  }

  async #tryEdit(file: string, planner: Planner): Promise<Edit | undefined | "overtaken"> {
    const session = this.#session;
    const { host } = session;
    if (!this.#isDryRun) await waitForClient(host, file);
    const target = writeTarget(host, file);
    const content = readFile(host, target);
    if (content.state === "unreadable") throw new Failure(content.cause);
    const old = content.state === "read" ? content.bytes : null;
    const before = currentOf(file, old);
    const plan = await planner(before);
    const { operations, exact, pluginSwitches = [] } = plan;
    if (operations.length === 0 && exact === undefined) return undefined;
    if (content.state === "read") assertReplaceable(host, content.info);
    const bytes = exact === undefined ? splicedBytes(before, old, plan) : exact;
    if (this.#isDryRun) return { file, before, operations };

    const record = addRecord(session, {
      change: this.change,
      command: this.#command,
      time: host.now(),
      file,
      after: bytes && fingerprint(decode(bytes)),
      operations,
      pluginSwitches,
    }, old);
    let isReplaced = false;
    try {
      isReplaced = await replaceFile(host, target, content, bytes);
    } finally {
      if (!isReplaced) dropRecord(session, record.number);
    }
    if (!isReplaced) return "overtaken";
    this.change = record.change;
    if (!attempt(() => holds(host, file, bytes))) {
      throw new Unconfirmed(`Wrote ${file}, but reading it back did not confirm the change`);
    }
    return { file, before, operations, backup: old ? backupPath(session, record) : undefined };
  }
}

/**
 * The one way in which hookwarden changes anyone else's file. The edits that `work` makes are one
 * change for `undo`. A dry run plans and checks the same way, but takes no lock and writes nothing.
 */
export function withEditor<T>(
  session: Session,
  command: Command,
  isDryRun: boolean,
  work: (editor: Editor) => Promise<T>,
): Promise<T> {
  const editor = new FileEditor(session, command, isDryRun);
  if (isDryRun) return work(editor);
  return withLock(session, () =>
    work(editor).finally(() => {
      const { change } = editor;
      if (change) attempt(() => trimJournal(session, change));
    }));
}
