import { statOf } from "../host/files.ts";
import { baseName, child } from "../host/paths.ts";
import { asObject } from "../text/json.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";
import { managedSetting } from "../client/restrictions.ts";
import type { Session } from "../client/session.ts";
import type { Note, Settings } from "./model.ts";
import type { Plugin } from "./plugins/plugin.ts";

/** A profile is for the whole machine, or in a folder named after the account that it is for. */
function hasMacProfile({ host, home }: Session): boolean {
  const accounts = [host.env("USER"), host.env("LOGNAME"), baseName(home)];
  return ["", ...accounts.flatMap((name) => name ? `${name}/` : [])].some((folder) =>
    statOf(host, `/Library/Managed Preferences/${folder}com.anthropic.claudecode.plist`)
  );
}

/** Where a policy may come from that hookwarden cannot read. */
function outsidePolicy({ session, layers }: Settings): string | undefined {
  const { host, configDir } = session;
  const cached = valueOf(readJsonFile(host, child(configDir, "remote-settings.json")));
  if (Object.keys(asObject(cached)).length > 0) return "your organisation's server";
  if (managedSetting(layers, "policyHelper")) return 'the "policyHelper" program';
  if (host.platform === "windows") return "the Windows registry";
  return host.platform === "darwin" && hasMacProfile(session) ? "a macOS profile" : undefined;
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
