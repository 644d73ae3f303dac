import { entriesOf } from "../../host/folders.ts";
import { child } from "../../host/paths.ts";
import { dependenciesOf, INLINE, SKILLS_DIR, splitPluginId } from "../../client/plugin_rules.ts";
import { startUpVariable } from "../../client/restrictions.ts";
import { fromCwd } from "../../client/session.ts";
import type { Reading, Reason, Settings } from "../model.ts";
import type { Root } from "../roots.ts";
import { readPlugin } from "./contents.ts";
import { type Choices, readChoices, whyDisabled } from "./enablement.ts";
import { locateInstalled } from "./installed.ts";
import { type Plugin, stop } from "./plugin.ts";
import { locateInline, locateInSkills } from "./uninstalled.ts";

export function pluginsDirOf({ session, layers }: Settings): string {
  const moved = startUpVariable(session, layers, "CLAUDE_CODE_PLUGIN_CACHE_DIR").value;
  return moved ? fromCwd(session, moved) : child(session.configDir, "plugins");
}

function shadowedBy(winner: Plugin): Reason {
  const message = "another plugin of the same name takes its plugin's place";
  return {
    code: "shadowed",
    message,
    at: { file: winner.sets[0]?.document.file ?? winner.root, line: 1 },
  };
}

/** Plugins that need no install are on unless settings or their own manifest say otherwise. */
function applyChoice(plugin: Plugin, choices: Choices): void {
  stop(plugin, whyDisabled(choices.get(plugin.id), plugin.manifest.defaultEnabled !== false));
}

/** `--plugin-dir` beats an install, which beats a skills folder. Managed settings beat them all. */
function settleSources(
  inline: Plugin[],
  installed: Plugin[],
  inSkills: Plugin[],
  choices: Choices,
) {
  const pinned = new Map(
    [...choices].filter(([, { file }]) => file.scope === "managed")
      .map(([id, { at }]) => [splitPluginId(id).name, at]),
  );
  for (const plugin of [...inline, ...inSkills]) {
    const at = pinned.get(plugin.name);
    const message = "managed settings name its plugin, so only an installed copy may load";
    if (at) stop(plugin, { code: "shadowed", message, at });
  }
  const taken = new Map<string, Plugin>();
  const giveWay = (plugin: Plugin) => {
    const winner = taken.get(plugin.name);
    if (winner) stop(plugin, shadowedBy(winner));
  };
  const claim = (plugin: Plugin) => {
    if (!plugin.isBroken && !taken.has(plugin.name)) taken.set(plugin.name, plugin);
  };
  for (const plugin of inline) {
    giveWay(plugin);
    if (!plugin.off) claim(plugin);
  }
  installed.forEach(giveWay);
  // From here on a namesake wins even when it is turned off, provided that settings mention it.
  installed.filter(({ id }) => choices.has(id)).forEach(claim);
  for (const plugin of inSkills) {
    giveWay(plugin);
    if (plugin.off?.code !== "source-omitted") claim(plugin);
  }
}

/** Stops each plugin that needs one which does not load, and then those that need it in turn. */
function settleDependencies(plugins: readonly Plugin[]): void {
  const byName = Map.groupBy(plugins, ({ id }) => splitPluginId(id).name);
  const dependents = plugins.filter(({ manifest }) => manifest.dependencies);
  for (let isSettled = false; !isSettled;) {
    isSettled = true;
    for (const plugin of dependents.filter(({ off }) => !off)) {
      const isLoose = plugin.marketplace === INLINE || plugin.marketplace === SKILLS_DIR;
      for (const { name, marketplace, isVersioned } of dependenciesOf(plugin.manifest)) {
        const wanted = marketplace ?? (isLoose ? undefined : plugin.marketplace);
        const isMet = byName.get(name)?.some((other) =>
          !other.off && (!wanted || other.marketplace === wanted || other.marketplace === INLINE)
        );
        const doubt = "its plugin needs certain versions of another, which was not checked";
        if (isVersioned) { for (const set of plugin.sets) set.uncertain ??= doubt; }
        if (isMet) continue;
        const message = "its plugin depends on one that is off or missing";
        stop(plugin, { code: "plugin-not-loaded", message });
        isSettled = false;
      }
    }
  }
}

/** Of loaded plugins with one name, only the first that has hooks registers them. */
function settleNamesakes(plugins: readonly Plugin[]): void {
  const withHooks = plugins
    .filter(({ off, sets }) => !off && sets.some((set) => !set.off && set.entries.length > 0))
    .sort((a, b) => Number(b.isForced ?? false) - Number(a.isForced ?? false));
  for (const [winner, ...others] of Map.groupBy(withHooks, ({ name }) => name).values()) {
    for (const set of others.flatMap(({ sets }) => sets)) set.off ??= winner && shadowedBy(winner);
  }
}

function noteUnlisted({ session, layers, notes }: Reading, pluginsDir: string): void {
  const code = "unlisted-plugins";
  if (entriesOf(session.host, child(pluginsDir, "synced")).length > 0) {
    notes.push({
      code,
      message: "Plugins synced from an account may add hooks that are not listed.",
    });
  }
  if (startUpVariable(session, layers, "CLAUDE_CODE_PLUGIN_SEED_DIR").value) {
    const message = "CLAUDE_CODE_PLUGIN_SEED_DIR is set. " +
      "Its plugins are listed only once a session has registered them.";
    notes.push({ code, message });
  }
}

/** Reads every plugin that the session can see, and decides which of them load. */
export function readPlugins(reading: Reading, skillRoots: readonly Root[]): Plugin[] {
  const pluginsDir = pluginsDirOf(reading);
  const choices = readChoices(reading);
  const [inline = [], installed = [], inSkills = []] = [
    locateInline(reading),
    locateInstalled(reading, pluginsDir, choices),
    locateInSkills(reading, skillRoots),
  ].map((locations) => locations.map((location) => readPlugin(reading.session.host, location)));
  for (const plugin of [...inline, ...inSkills]) applyChoice(plugin, choices);
  settleSources(inline, installed, inSkills, choices);
  const plugins = [...inline, ...installed, ...inSkills];
  settleDependencies(plugins);
  settleNamesakes(plugins);
  noteUnlisted(reading, pluginsDir);
  return plugins;
}
