/** Works out `--fix`: rounds of fixes on an overlay of the files, which add up to one change. */

import { causeOf } from "../../host/errors.ts";
import { realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { actionKey } from "../../client/handlers.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import type { Hook } from "../../inventory/model.ts";
import type { Ignored } from "../../state/config.ts";
import { configFile } from "../../state/places.ts";
import type { FileChange } from "../../change/change.ts";
import { afterEdits, stage } from "../../change/stage.ts";
import { examine, type Examined, type Found, type Selection } from "./examine.ts";

/** A hook can need a fix for its file, its event, its shape, its matcher and each part of its command. */
const MAX_ROUNDS = 16;

export interface Mending {
  changes: FileChange[];
  fixed: Found[];
  /** What is left afterwards. */
  after: Examined;
  /** Why a file could not take its fixes, for each that could not. */
  refusals: string[];
}

/** The part of its file that a change depends on. */
function claimOf(change: FileChange): (string | number)[] {
  if (change.kind === "text") return [];
  if (change.kind === "mode") return ["mode"];
  if (change.kind === "rename") return [...change.path];
  if ("path" in change.at) return [...change.at.path];
  const { map, event, index: [group, handler] } = change.at;
  return [...map, event, group, ..."onGroup" in change.at ? [] : ["hooks", handler]];
}

/** The fixes that leave each other alone. The rest are worked out afresh in the next round. */
function independent(host: Host, findings: readonly Found[]): Found[] {
  const [claimed, entered] = [new Set<string>(), new Set<string>()];
  return findings.filter(({ fix }) => {
    const claims = (fix?.changes ?? []).map((change) => {
      const path = [realOrGiven(host, change.file), ...claimOf(change)];
      return path.map((_, end) => JSON.stringify(path.slice(0, end + 1)));
    });
    const clashes = (steps: string[]) =>
      entered.has(steps.at(-1) ?? "") || steps.some((step) => claimed.has(step));
    if (claims.some(clashes)) return false;
    for (const steps of claims) {
      claimed.add(steps.at(-1) ?? "");
      for (const step of steps) entered.add(step);
    }
    return true;
  });
}

function changesOf(findings: readonly Found[]): FileChange[] {
  return findings.flatMap(({ fix }) => fix?.changes ?? []);
}

/** A removal moves the handlers after it, so it waits for a round of its own. */
function nextRound(host: Host, findings: readonly Found[]): Found[] {
  const others = findings.filter(({ fix }) => !fix?.changes.some(({ kind }) => kind === "remove"));
  return others.length > 0 ? independent(host, others) : independent(host, findings).reverse();
}

/**
 * The ids that one round has changed. It alters either a hook's action, which leaves the hook in
 * its place, or something else, which leaves its action.
 */
function newIds(before: readonly Hook[], after: readonly Hook[], wanted: ReadonlySet<string>) {
  const known = new Set(before.map(({ id }) => id));
  const isAsBefore = (hook: Hook) => after.some(({ id }) => id === hook.id);
  return before.filter((hook) => wanted.has(hook.id) && !isAsBefore(hook)).flatMap((hook) => {
    const fresh = after.filter(({ id, place }) => !known.has(id) && place.file === hook.place.file);
    const same = fresh.filter(({ handler }) => actionKey(handler) === actionKey(hook.handler));
    const heir = (same.length === 1 ? same[0] : undefined) ??
      fresh.find(({ entry }) => entry.path.join() === hook.entry.path.join());
    return heir ? [[hook.id, heir.id] as const] : [];
  });
}

function followed(ignore: readonly Ignored[], before: Hook[], after: Hook[]): Ignored[] {
  const wanted = new Set(ignore.map(({ hook }) => hook));
  const heirs = new Map(newIds(before, after, wanted));
  return ignore.map((entry) => ({ ...entry, hook: heirs.get(entry.hook) ?? entry.hook }));
}

export async function mend(
  first: Examined,
  selection: Selection,
  unsafe: boolean,
): Promise<Mending> {
  const { machine, inventory: { session } } = first;
  const { host } = session;
  const fixed: Found[] = [];
  const refused = new Map<string, string>();
  const isWanted = ({ fixable, fix }: Found) =>
    (fixable === "safe" || (unsafe && fixable)) &&
    !fix?.changes.some(({ file }) => refused.has(file));
  let { ignore } = selection;
  let after = first;
  for (let round = 0; round < MAX_ROUNDS && after.findings.some(isWanted); round++) {
    const chosen = nextRound(host, after.findings.filter(isWanted));
    // Each round is staged from the real files, so what is examined is what will be written.
    const edits = await stage(host, changesOf([...fixed, ...chosen])).catch(async () => {
      for (
        const [file, changes] of Map.groupBy(changesOf([...fixed, ...chosen]), ({ file }) => file)
      ) {
        await stage(host, changes).catch((error) => refused.set(file, causeOf(error)));
      }
    });
    if (!edits) continue;
    fixed.push(...chosen);
    const mended = afterEdits(machine, edits);
    const inventory = await takeInventory(mended.session);
    ignore = followed(ignore, after.inventory.hooks, inventory.hooks);
    after = await examine(mended, inventory, { ...selection, ignore });
  }
  const changes = changesOf(fixed);
  // The old entry stays, since another folder may have the same hook, still unmended.
  const added = ignore.filter(({ hook }, index) => hook !== selection.ignore[index]?.hook);
  if (added.length > 0) {
    const [from, to] = [{ ignore: selection.ignore }, { ignore: [...selection.ignore, ...added] }];
    changes.push({ kind: "set", file: configFile(session), at: { path: [] }, from, to });
  }
  return { changes, fixed, after, refusals: [...refused.values()] };
}
