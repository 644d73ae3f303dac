import { UsageError } from "../host/errors.ts";
import { child } from "../host/paths.ts";
import { wholeFile } from "../text/document.ts";
import { asObject, asText, isObject } from "../text/json.ts";
import { parseJson } from "../text/json_text.ts";
import { mayHoldKey } from "../client/frontmatter.ts";
import { readHookMap } from "../client/hook_map.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";
import { lastSetting } from "../client/restrictions.ts";
import type { Session } from "../client/session.ts";
import type { Plugin } from "./plugins/plugin.ts";
import type { HookSet, Reading } from "./model.ts";
import { concernsHooks, type Page, type ParsedPage, parsePage, readPageTree } from "./pages.ts";
import { rootsOf } from "./roots.ts";
import { dropTogether, fatalDefect } from "./sets.ts";
import { mayHaveHooks, ownershipOf, pluginOwnership } from "./skills.ts";

/** Stands in for the file name of agents given on the command line. */
const INLINE_AGENTS = "--agents";

/** An agent file, with the folder that has to be trusted for its hooks to load. */
export type AgentPage = Page & { owner?: string };

/** Every agent file, in the order in which one name beats another. */
export function findAgents(reading: Reading, plugins: readonly Plugin[]): AgentPage[] {
  const { host } = reading.session;
  const ignored = "the client ignores hooks in a plugin's agents";
  return [
    ...rootsOf(reading, "agents").flatMap((root) => {
      const ownership = { ...ownershipOf(root), needsTrust: root.source === "project" };
      // Within one folder the file that is read last wins.
      return readPageTree(host, { file: root.folder, ownership }).reverse()
        .map((page) => ({ ...page, owner: root.owner }));
    }),
    ...plugins.flatMap((plugin) =>
      readPageTree(host, {
        file: child(plugin.root, "agents"),
        ownership: pluginOwnership(plugin, ignored),
      }, `${plugin.name}:`)
    ),
  ];
}

function flagAgents({ flags }: Session): HookSet[] {
  if (flags.agents === undefined) return [];
  const agents = valueOf(parseJson(flags.agents));
  if (!isObject(agents)) throw new UsageError("--agents takes a JSON object of agents by name");
  return Object.entries(agents).map(([name, agent]) => ({
    ...readHookMap(asObject(agent).hooks, [name, "hooks"]),
    scope: "agent",
    name,
    document: wholeFile(INLINE_AGENTS),
    standing: "personal",
  }));
}

function agentIn(page: Page, { fields, ...contents }: ParsedPage): HookSet {
  const { plugin } = page.ownership;
  const name = (plugin ? undefined : asText(fields.name)) ?? page.name;
  const missing = ["name", "description"].find((key) => !asText(fields[key]));
  if (missing && !plugin && !contents.defects.some(({ fatal }) => fatal)) {
    contents.defects.push(fatalDefect("invalid-yaml", `its frontmatter has no "${missing}"`));
  }
  return { ...contents, ...page.ownership, scope: "agent", name };
}

/** `--agent`, else the `agent` setting, else that of a plugin's own settings. */
export function mainAgent({ session, layers }: Reading, plugins: readonly Plugin[]): unknown {
  return session.flags.agent ?? lastSetting(layers, "agent")?.settings.agent ??
    plugins.filter(({ off }) => !off)
      .map(({ root }) =>
        asObject(valueOf(readJsonFile(session.host, child(root, "settings.json"))))
      )
      .findLast(({ agent }) => agent)?.agent;
}

export async function readAgentHooks(
  reading: Reading,
  pages: readonly AgentPage[],
  plugins: readonly Plugin[],
): Promise<HookSet[]> {
  const fromFlag = flagAgents(reading.session);
  const parsed = new Map<AgentPage, HookSet>();
  const withHooks = new Set(fromFlag);
  for (const page of pages.filter(mayHaveHooks)) {
    const contents = await parsePage(page);
    const set = agentIn(page, contents);
    parsed.set(page, set);
    if (concernsHooks(page, contents)) withHooks.add(set);
  }
  if (withHooks.size === 0) return [];
  // An agent without hooks matters only because it can hide one that has them.
  for (const page of pages) {
    if (parsed.has(page) || !mayHoldKey(page.frontmatter?.yaml ?? "", "name")) continue;
    parsed.set(page, agentIn(page, await parsePage(page)));
  }

  const fromFiles = pages.flatMap((page) => {
    const set = parsed.get(page);
    return set ? [{ set, owner: page.owner }] : [];
  });
  const isManaged = ({ set }: { set: HookSet }) => set.standing !== "personal";
  const ranked: { set: HookSet; owner?: string }[] = [
    ...fromFiles.filter(isManaged),
    ...fromFlag.map((set) => ({ set })),
    ...fromFiles.filter((agent) => !isManaged(agent)),
  ];
  const { trust, session: { cwd } } = reading;
  const main = mainAgent(reading, plugins);
  const winners = new Map<string | undefined, HookSet>();
  for (const { set, owner } of ranked) {
    if (set.name !== main) set.invokedAs = "agent";
    dropTogether([set], "agent");
    if (set.off) continue;
    const winner = winners.get(set.name);
    if (winner) {
      const message = "another agent of the same name takes its place";
      set.off = { code: "shadowed", message, at: { file: winner.document.file, line: 1 } };
      continue;
    }
    const isUntrusted = !!owner && !trust.covers(owner);
    if (isUntrusted) {
      set.off = { code: "untrusted", message: "a project agent's hooks need a trusted folder" };
    }
    // An untrusted agent still hides its namesake, unless the start folder itself is trusted.
    if (!isUntrusted || !trust.covers(cwd)) winners.set(set.name, set);
  }
  return ranked.map(({ set }) => set).filter((set) => withHooks.has(set));
}
