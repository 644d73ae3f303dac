import { uncached } from "../../host/cached.ts";
import { readFile } from "../../host/files.ts";
import { LIMITS } from "../../host/limits.ts";
import { below } from "../../host/paths.ts";
import { sha256, shortHash } from "../../text/hash.ts";
import { maskText } from "../../text/mask.ts";
import type { Session } from "../../client/session.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { isDormant } from "../../inventory/model.ts";
import { hookItem, hostOf, type Item, typeOf } from "../../inventory/runnables/item.ts";
import { type Reach, reachFinder, type Script } from "../../inventory/runnables/reach.ts";
import { surveyFolder } from "../../inventory/runnables/survey.ts";
import type { Snapshot, SnapshotEntry } from "./format.ts";

type Reached = Item & { reach: Reach };

/** An entry as it would be stored now, with the item that it describes. */
export interface Captured<T extends Reached = Reached> {
  entry: SnapshotEntry;
  item: T;
}

/** A path that is the same in another checkout, and for another version of a plugin. */
function portable({ host, cwd }: Session, path: string, { hook }: Item): string {
  const inFolder = below(host.platform, cwd, path);
  const root = hook?.set.plugin && hook.set.root;
  const inPlugin = root ? below(host.platform, root, path) : undefined;
  if (inPlugin && (!inFolder || hook?.set.plugin?.isCached)) {
    return `\${CLAUDE_PLUGIN_ROOT}/${inPlugin}`;
  }
  return inFolder ?? path;
}

/** Describes items for a snapshot. Each script is read and digested once. */
export async function capture<T extends Reached>(session: Session, items: readonly T[]) {
  const digests = new Map<string, string>();
  const digestOf = async ({ path, leadsOutside }: Script) => {
    if (leadsOutside) return "outside";
    if (!digests.has(path)) {
      const content = readFile(uncached(session.host), path, LIMITS.largeFileBytes);
      digests.set(path, content.state === "read" ? await sha256(content.bytes) : content.state);
    }
    return digests.get(path) ?? "";
  };
  const encoder = new TextEncoder();
  const captured: Captured<T>[] = [];
  for (const item of items) {
    const { kind, name, hook, reach, action, place } = item;
    const scripts: [string, string][] = [];
    for (const script of reach.scripts) {
      scripts.push([portable(session, script.path, item), await digestOf(script)]);
    }
    const entry: SnapshotEntry = {
      id: shortHash(item.identity),
      kind,
      name: maskText(name),
      label: maskText(reach.programs[0] ?? hostOf(item) ?? typeOf(action)),
      source: {
        scope: hook?.set.scope ?? "project",
        name: hook?.set.name,
        file: below(session.host.platform, session.cwd, place.file) ?? place.file,
      },
      active: !item.inactive,
      digest: await sha256(encoder.encode(item.identity)),
      scripts: Object.fromEntries(scripts),
    };
    captured.push({ entry, item });
  }
  return captured;
}

/** The present state of a folder, in the terms of a snapshot that `covers` the same. */
export async function captureFolder(
  session: Session,
  covers: Snapshot["covers"],
): Promise<Captured[]> {
  const reached = (items: readonly Item[], reachOf: (item: Item) => Reach) =>
    items.map((item) => ({ ...item, reach: reachOf(item) }));
  const { items, reachOf } = await surveyFolder(session, covers === "repository");
  if (covers === "repository") return capture(session, reached(items, reachOf));
  const inventory = await takeInventory(session);
  const hooks = inventory.hooks.filter(({ set }) => !isDormant(set)).map(hookItem);
  return capture(session, [
    ...reached(hooks, reachFinder(inventory)),
    ...reached(items.filter(({ kind }) => kind !== "hook"), reachOf),
  ]);
}

export function snapshotOf(covers: Snapshot["covers"], captured: readonly Captured[]): Snapshot {
  const order = ({ source, name, id }: SnapshotEntry) => `${source.file} ${name} ${id}`;
  // A fixed order keeps the diff of a committed snapshot small.
  const entries = captured.map(({ entry }) => entry).sort((a, b) => order(a) < order(b) ? -1 : 1);
  return { version: 1, covers, entries };
}
