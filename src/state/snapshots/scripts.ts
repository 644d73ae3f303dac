/** What a snapshot holds of the files that items reach. */

import { once } from "../../host/cached.ts";
import { realOrGiven, statOf } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { kept } from "../../host/kept.ts";
import { below, isWithin, parent } from "../../host/paths.ts";
import { sha256 } from "../../text/hash.ts";
import type { Session } from "../../client/session.ts";
import type { Script } from "../../shell/reach/model.ts";
import { scriptContent } from "../../shell/reach/script_files.ts";
import type { Item } from "../../inventory/runnables/item.ts";
import type { Reached } from "../../inventory/runnables/reached.ts";

export interface Described {
  name: string;
  /** Stands for its contents, and for the place that a link to them leads to. */
  digest: string;
  isExecutable: boolean;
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

/** Each digest is worked out on a thread. To wait for one at a time is slow, and threads take memory. */
const DIGESTS_AT_ONCE = 4;

/** As `Promise.all` over `map`, for work that waits for a digest. */
export async function digesting<T, R>(
  inputs: readonly T[],
  work: (input: T) => Promise<R>,
): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < inputs.length; at += DIGESTS_AT_ONCE) {
    results.push(...await Promise.all(inputs.slice(at, at + DIGESTS_AT_ONCE).map(work)));
  }
  return results;
}

async function contentDigest(host: Host, path: string): Promise<string> {
  const content = scriptContent(host, path);
  return content.state === "read" ? await sha256(content.bytes) : content.state;
}

async function describe(
  session: Session,
  { path, leadsOutside }: Script,
  item: Item,
): Promise<Described> {
  const { host } = session;
  const digest = leadsOutside
    ? "outside"
    : await once(host, `digest ${path}`, () => contentDigest(host, path));
  const target = linkTarget(session, path, item);
  return {
    name: portable(session, path, item),
    digest: target === undefined || digest === "unreadable"
      ? digest
      : await sha256(`${digest} ${target}`),
    isExecutable: !leadsOutside && ((statOf(host, path)?.mode ?? 0) & 0o100) !== 0,
  };
}

/** All of an item that bears on how its scripts are described. */
function ownerOf({ set, hook }: Item): string {
  const plugin = hook?.set.plugin;
  return JSON.stringify([set?.root, plugin && hook.set.root, plugin?.isCached]);
}

/** The scripts of each item, by name. The hooks of a plugin mostly reach the same, and share them. */
export async function describeScripts(
  session: Session,
  items: readonly Reached[],
): Promise<Described[][]> {
  const wanted: { script: Script; item: Item }[] = [];
  const places = new Map<string, Map<string, number>>();
  const lists = items.map((item) => {
    const byPath = kept(places, ownerOf(item), () => new Map<string, number>());
    return item.reach.scripts.filter(({ isMissing }) => !isMissing).map((script) => {
      const key = script.leadsOutside ? `outside ${script.path}` : script.path;
      return kept(byPath, key, () => wanted.push({ script, item }) - 1);
    });
  });
  const described = await digesting(wanted, ({ script, item }) => describe(session, script, item));
  return lists.map((list) =>
    list.map((place) => described[place]!).sort((a, b) => a.name < b.name ? -1 : 1)
  );
}
