import { once, uncached } from "../../host/cached.ts";
import { readFile, realOrGiven, statOf } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { ancestors, below, isWithin, parent } from "../../host/paths.ts";
import { sha256, shortHash } from "../../text/hash.ts";
import { maskText } from "../../text/mask.ts";
import type { Session } from "../../client/session.ts";
import { nameOf } from "../../inventory/names.ts";
import type { Script } from "../../shell/reach/model.ts";
import { kept } from "../../shell/reach/tree.ts";
import { takeInventory } from "../../inventory/inventory.ts";
import { isDormant } from "../../inventory/model.ts";
import { projectItems } from "../../inventory/runnables/contents.ts";
import { hookItem, hostOf, type Item, typeOf } from "../../inventory/runnables/item.ts";
import { reachFinder } from "../../inventory/runnables/reach.ts";
import {
  isInRepository,
  type Reached,
  surveyRepository,
  withReach,
} from "../../inventory/runnables/survey.ts";
import { traitsOf } from "../../inventory/succession.ts";
import type { Snapshot, SnapshotEntry } from "./format.ts";

/** An entry as it would be stored now, with the item that it describes. */
export interface Captured {
  entry: SnapshotEntry;
  item: Reached;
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

/** Where links take a path. Those that its whole folder or plugin lies behind do not count. */
function linkTarget({ host, cwd }: Session, path: string, { set }: Item): string | undefined {
  const base = [set?.root, cwd].find((folder) => folder && isWithin(host.platform, folder, path)) ??
    parent(path);
  const [real, realBase] = [realOrGiven(host, path), realOrGiven(host, base)];
  const target = below(host.platform, realBase, real) ?? real;
  return real === path || target === below(host.platform, base, path) ? undefined : target;
}

async function contentDigest(host: Host, path: string): Promise<string> {
  const content = readFile(uncached(host), path, LIMITS.largeFileBytes);
  return content.state === "read" ? await sha256(content.bytes) : content.state;
}

/** Stands for a script's contents, and for the place that a link to them leads to. */
async function digestOf(
  session: Session,
  { path, leadsOutside }: Script,
  item: Item,
): Promise<string> {
  const { host } = session;
  const digest = leadsOutside
    ? "outside"
    : await once(host, `digest ${path}`, () => contentDigest(host, path));
  const target = linkTarget(session, path, item);
  return target === undefined || digest === "unreadable"
    ? digest
    : await textDigest(`${digest} ${target}`);
}

function textDigest(text: string): Promise<string> {
  return sha256(new TextEncoder().encode(text));
}

/** The declaring file, from the folder, also where it is higher up in the repository. */
function sourceFile({ host, cwd }: Session, file: string, isInRepository: boolean): string {
  const folders = isInRepository ? ancestors(cwd) : [cwd];
  const depth = folders.findIndex((folder) => isWithin(host.platform, folder, file));
  return depth < 0 ? file : "../".repeat(depth) + below(host.platform, folders[depth] ?? cwd, file);
}

/** What a snapshot holds of one script. */
interface Described {
  name: string;
  digest: string;
  isExecutable: boolean;
}

async function describe(session: Session, script: Script, item: Item): Promise<Described> {
  const { path, leadsOutside } = script;
  return {
    name: portable(session, path, item),
    digest: await digestOf(session, script, item),
    isExecutable: !leadsOutside && ((statOf(session.host, path)?.mode ?? 0) & 0o100) !== 0,
  };
}

/** The hooks of a plugin mostly reach the same files, which `known` has by all that bears on them. */
async function scriptsOf(
  session: Session,
  item: Reached,
  known: Map<string, Map<string, Described>>,
) {
  const { set, hook, reach } = item;
  const owner = JSON.stringify([
    set?.root,
    hook?.set.plugin && hook.set.root,
    hook?.set.plugin?.isCached,
  ]);
  const scripts: Described[] = [];
  for (const script of reach.scripts) {
    if (script.isMissing) continue;
    const byPath = kept(
      known,
      script.leadsOutside ? `outside ${owner}` : owner,
      () => new Map<string, Described>(),
    );
    const described = byPath.get(script.path) ?? await describe(session, script, item);
    byPath.set(script.path, described);
    scripts.push(described);
  }
  return scripts.sort((a, b) => a.name < b.name ? -1 : 1);
}

async function entryOf(
  session: Session,
  item: Reached,
  scripts: readonly Described[],
): Promise<SnapshotEntry> {
  const { host } = session;
  const { kind, name, hook, reach, action, place, identity, stopped } = item;
  return {
    id: shortHash(identity),
    kind,
    name: maskText(name),
    label: maskText(reach.programs[0] ?? hostOf(item) ?? typeOf(action)),
    source: {
      scope: hook?.set.scope ?? "project",
      name: hook?.set.name,
      file: sourceFile(session, place.file, !hook || !!hook.set.isFromProject),
    },
    active: !stopped,
    digest: await textDigest(identity),
    scripts: Object.fromEntries(scripts.map(({ name, digest }) => [name, digest])),
    executable: host.platform === "windows" || scripts.length === 0
      ? undefined
      : scripts.filter(({ isExecutable }) => isExecutable).map(({ name }) => name),
    open: reach.open.length > 0 || undefined,
    traits: hook && traitsOf(hook),
    title: hook?.set.plugin && nameOf(hook.entry),
    pluginVersion: hook?.set.plugin?.version,
  };
}

/** Describes items for a snapshot. Each script is read and digested once. */
export async function capture(session: Session, items: readonly Reached[]): Promise<Captured[]> {
  const captured: Captured[] = [];
  const known = new Map<string, Map<string, Described>>();
  for (const item of items) {
    const scripts = await scriptsOf(session, item, known);
    captured.push({ entry: await entryOf(session, item, scripts), item });
  }
  return captured;
}

/** The hooks that a session sees, and what else the project would start in it. */
async function sessionItems(session: Session): Promise<Reached[]> {
  const inventory = await takeInventory(session);
  const reachOf = reachFinder(inventory);
  const hooks = inventory.hooks.filter(({ set }) => !isDormant(set)).map(hookItem);
  // The client itself adds a grant to the local file whenever the user says "always".
  const others = (await projectItems(inventory, (file) => isInRepository(inventory, file)))
    .filter(({ kind, isInert, place }) =>
      kind !== "hook" && !isInert && !(kind === "grant" && place.file.endsWith(".local.json"))
    );
  return [
    ...hooks.map((item) => ({ ...item, reach: reachOf(item) })),
    ...withReach(others, session.cwd, [inventory]),
  ];
}

/** The present state of a folder, in the terms of a snapshot that `covers` the same. */
export async function captureFolder(
  session: Session,
  covers: Snapshot["covers"],
): Promise<Captured[]> {
  const items = covers === "repository"
    ? (await surveyRepository(session)).items
    : await sessionItems(session);
  return capture(session, items);
}

export function snapshotOf(covers: Snapshot["covers"], captured: readonly Captured[]): Snapshot {
  const order = ({ source, name, id }: SnapshotEntry) => `${source.file} ${name} ${id}`;
  // A fixed order keeps the diff of a committed snapshot small.
  const entries = captured.map(({ entry }) => entry).sort((a, b) => order(a) < order(b) ? -1 : 1);
  return { version: 2, covers, entries };
}
