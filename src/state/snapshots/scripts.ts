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

/** Returns a function that describes an item's scripts. A plugin's hooks mostly share theirs. */
export function scriptDescriber(session: Session): (item: Reached) => Promise<Described[]> {
  const known = new Map<string, Map<string, Described>>();
  return async (item) => {
    const byPath = kept(known, ownerOf(item), () => new Map<string, Described>());
    const scripts: Described[] = [];
    for (const script of item.reach.scripts) {
      if (script.isMissing) continue;
      const key = script.leadsOutside ? `outside ${script.path}` : script.path;
      const described = byPath.get(key) ?? await describe(session, script, item);
      byPath.set(key, described);
      scripts.push(described);
    }
    return scripts.sort((a, b) => a.name < b.name ? -1 : 1);
  };
}
