import type { Unreadable } from "../host/files.ts";
import { type Document, jsonDocument, type Place, placeIn, wholeFile } from "../text/document.ts";
import { isObject, type JsonObject, type JsonPath } from "../text/json.ts";
import type { JsonText } from "../text/json_text.ts";
import {
  hiddenValues,
  mayRepeatKeys,
  memberAt,
  nodeValue,
  syntaxFault,
  valueNode,
} from "../text/json_tree.ts";
import { type Defect, type Entry, type HookMap, looseEntries } from "../client/hook_map.ts";
import type { Restriction } from "../client/restrictions.ts";
import type { HookSet, Reason, SettingsFile } from "./model.ts";

/** What a file holds, before it is known whose it is. */
export type Contents = HookMap & Pick<HookSet, "document" | "lines" | "overLimit">;

export function placeOf(set: Contents, item: Entry | Defect): Place {
  const line = set.lines?.get(item);
  return line ? { file: set.document.file, line } : placeIn(set.document, item.path);
}

export function restrictionReason(
  { code, message, layer, path }: Restriction<SettingsFile>,
): Reason {
  return { code, message, at: layer && placeIn(layer.document, path) };
}

export function fatalDefect(code: Defect["code"], cause: string, path: JsonPath = []): Defect {
  return { code, cause, path, fatal: true };
}

export function unreadableContents(file: string, { cause, overLimit }: Unreadable): Contents {
  const defect = fatalDefect("unreadable", `it cannot be read: ${cause}`);
  return { document: wholeFile(file), entries: [], defects: [defect], overLimit };
}

/** Keeps the handlers that can still be made out in a rejected file, so that they can be listed. */
export function rejectedContents(
  document: Document,
  value: unknown,
  defect: Defect,
  line: number,
): Contents {
  const entries = looseEntries(value, defect).map((entry) => ({ ...entry, defect: undefined }));
  return { document, entries, defects: [defect], lines: new Map([[defect, line]]) };
}

/** Reads a JSON file with `read`, or describes why the client cannot. */
export function jsonContents<T extends HookMap>(
  path: string,
  file: JsonText | Unreadable,
  read: (object: JsonObject) => T,
): Contents & Partial<Omit<T, keyof HookMap>> {
  type Result = Contents & Partial<Omit<T, keyof HookMap>>;
  if (file.state === "unreadable") return unreadableContents(path, file) as Result;
  const document = jsonDocument(path, file.text);
  if (file.state === "invalid") {
    const { offset, cause } = syntaxFault(file.text);
    const tree = document.tree();
    const defect = fatalDefect("invalid-json", `it is not valid JSON: ${cause}`);
    const line = document.lineAt(offset);
    return rejectedContents(document, tree && nodeValue(tree), defect, line) as Result;
  }
  const value = file.state === "empty" ? {} : file.value;
  if (!isObject(value)) {
    const defect = fatalDefect("invalid-json", "it is not a JSON object");
    return rejectedContents(document, value, defect, 1) as Result;
  }
  const contents = { ...read(value), document, lines: new Map<Entry | Defect, number>() };
  const tree = mayRepeatKeys(file.text, value) ? document.tree() : undefined;
  for (const { node, path } of tree ? hiddenValues(tree) : []) {
    const cause = "a later key of the same name hides the hooks under this one";
    const defect: Defect = { code: "repeated-key", cause, path, fatal: false };
    const hidden = looseEntries(nodeValue(valueNode(node)), defect);
    if (hidden.length > 0) contents.defects.push(defect);
    contents.lines.set(defect, document.lineAt(node.offset));
    for (const entry of hidden) {
      const { offset } = memberAt(node, entry.path.slice(path.length));
      contents.entries.push(entry);
      contents.lines.set(entry, document.lineAt(offset));
    }
  }
  return contents;
}

/** Turns off all of `sets` when one of them has a fatal defect, and returns the reason. */
export function dropTogether(
  sets: readonly HookSet[],
  unit: NonNullable<HookSet["loss"]>["unit"],
  costsUnit: (defect: Defect, set: HookSet) => boolean = () => true,
): Reason | undefined {
  let reason: Reason | undefined;
  const hooks = sets.reduce((sum, { entries }) => sum + entries.length, 0);
  for (const set of sets) {
    const defect = set.defects.find((found) => found.fatal && costsUnit(found, set));
    if (!defect) continue;
    set.loss = { unit, hooks };
    const message = `the client ignores this whole ${unit}: ${defect.cause}`;
    reason ??= { code: "dropped", message, at: placeOf(set, defect) };
  }
  for (const set of sets) set.off ??= reason;
  return reason;
}
