import { type ClientFlags, SETTING_SOURCES, type SettingSource } from "../client/session.ts";

/** The client's own flags, as the parser gives them. */
export interface GivenClientFlags
  extends Pick<ClientFlags, "agent" | "agents" | "bare" | "safeMode" | "restricted"> {
  settings?: readonly string[];
  settingSources?: string;
  pluginDir?: readonly string[];
  addDir?: readonly string[];
}

async function parseSources(list: string | undefined): Promise<SettingSource[] | undefined> {
  const names = list?.split(",").map((name) => name.trim()).filter(Boolean);
  const unknown = names?.find((name) => !SETTING_SOURCES.some((source) => source === name));
  if (unknown) {
    throw (await import("../text/suggest.ts")).unknownName(
      "setting source",
      unknown,
      SETTING_SOURCES,
    );
  }
  return names && SETTING_SOURCES.filter((source) => names.includes(source));
}

export async function clientFlagsOf(given: GivenClientFlags): Promise<ClientFlags> {
  const { agent, agents, bare, safeMode, restricted } = given;
  return {
    settings: given.settings?.at(-1),
    settingSources: await parseSources(given.settingSources),
    pluginDirs: given.pluginDir,
    addDirs: given.addDir,
    agent,
    agents,
    bare,
    safeMode,
    restricted,
  };
}
