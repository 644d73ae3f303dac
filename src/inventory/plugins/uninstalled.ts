import { isFolder, statOf } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { child, splitPathList } from "../../host/paths.ts";
import { INLINE, MANIFEST_FILE, PLUGIN_CONTENT, SKILLS_DIR } from "../../client/plugin_rules.ts";
import { fromCwd } from "../../client/session.ts";
import { pluginOnly, startUpVariable } from "../../client/restrictions.ts";
import type { Reading } from "../model.ts";
import type { Root } from "../roots.ts";
import { restrictionReason } from "../sets.ts";
import { whyBanned } from "./enablement.ts";
import type { Location } from "./plugin.ts";

function pluginsInside(host: Host, folder: string): string[] {
  return entriesOf(host, folder)
    .filter(({ path, isFolder }) => isFolder && statOf(host, child(path, MANIFEST_FILE)))
    .map(({ path }) => path);
}

/** The plugins of `--plugin-dir` and `CLAUDE_CODE_PLUGIN_DIRS`. */
export function locateInline({ session, layers }: Reading): Location[] {
  const { host, flags } = session;
  const fromEnv = startUpVariable(session, layers, "CLAUDE_CODE_PLUGIN_DIRS").value ?? "";
  const folders = [...flags.pluginDirs ?? [], ...splitPathList(host.platform, fromEnv)]
    .map((given) => fromCwd(session, given));
  return [...new Set(folders)].filter((folder) => isFolder(host, folder)).flatMap((folder) => {
    const isPlugin = entriesOf(host, folder).some(({ name }) => PLUGIN_CONTENT.includes(name));
    const roots = isPlugin ? [folder] : pluginsInside(host, folder);
    return roots.map((root) => ({ root, marketplace: INLINE }));
  });
}

/** The plugins that sit among the user's skills, or among those of the start folder. */
export function locateInSkills(reading: Reading, skillRoots: readonly Root[]): Location[] {
  const { session, layers, trust } = reading;
  const confined = pluginOnly(layers);
  const forbidden = confined
    ? restrictionReason(confined)
    : whyBanned(reading, { source: SKILLS_DIR });
  return skillRoots
    .filter(({ source, owner }) => source === "user" || owner === session.cwd)
    .flatMap(({ source, folder, off }) =>
      pluginsInside(session.host, folder).map((root): Location => {
        const needsTrust = source !== "user";
        const message = "a plugin in the project's skills folder loads only once that is trusted";
        const isUntrusted = needsTrust && !trust.covers(session.cwd);
        return {
          root,
          marketplace: SKILLS_DIR,
          needsTrust,
          isFromProject: needsTrust,
          off: off ?? forbidden ?? (isUntrusted ? { code: "untrusted", message } : undefined),
        };
      })
    );
}
