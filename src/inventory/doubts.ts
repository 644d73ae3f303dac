import { statOf } from "../host/files.ts";
import { child } from "../host/paths.ts";
import { asObject } from "../text/json.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";
import { managedSetting } from "../client/restrictions.ts";
import type { Note, Settings } from "./model.ts";
import type { Plugin } from "./plugins/plugin.ts";

const MAC_PROFILE = "/Library/Managed Preferences/com.anthropic.claudecode.plist";

/** Where a policy may come from that hookwarden cannot read. */
function outsidePolicy({ session: { host, configDir }, layers }: Settings): string | undefined {
  const cached = valueOf(readJsonFile(host, child(configDir, "remote-settings.json")));
  if (Object.keys(asObject(cached)).length > 0) return "your organisation's server";
  if (managedSetting(layers, "policyHelper")) return 'the "policyHelper" program';
  if (host.platform === "windows") return "the Windows registry";
  return host.platform === "darwin" && statOf(host, MAC_PROFILE) ? "a macOS profile" : undefined;
}

/** The causes, if any, that make every status a best guess. */
export function doubtsAbout(settings: Settings, plugins: readonly Plugin[]): Note[] {
  const notes: Note[] = [];
  const mod = plugins.find(({ off, modFile, sets }) =>
    !off && modFile &&
    settings.restrictions.every(({ spares }) =>
      sets.some(({ standing }) => spares.includes(standing))
    )
  );
  if (mod?.modFile) {
    const message = "A plugin loads a mod, which can add, change or swallow any hook.";
    notes.push({ code: "mod", message, at: { file: mod.modFile, line: 1 } });
  }
  const origin = outsidePolicy(settings);
  if (origin) {
    const message = `A policy from ${origin} may add hooks or turn them off, and is not read here.`;
    notes.push({ code: "outside-policy", message });
  }
  return notes;
}
