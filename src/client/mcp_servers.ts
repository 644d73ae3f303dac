import { LIMITS } from "../host/limits.ts";
import { ancestors, child } from "../host/paths.ts";
import { asObject, valueAt } from "../text/json.ts";
import { readJsonFile, valueOf } from "./json_file.ts";
import { projectsFileValue } from "./projects.ts";
import { findRepository } from "./repository.ts";
import type { Session } from "./session.ts";

/** A server's or a plugin's name, as the names of its tools spell it. */
export function inToolName(name: string): string {
  return name.replace(/[^\w-]/g, "_");
}

/** The server in the name of an MCP tool. */
export function serverIn(tool: string): string | undefined {
  return /^mcp__(.+?)__/.exec(tool)?.[1];
}

export interface McpServer {
  name: string;
  source: string;
}

/** The server that a tool's name spells so. One that no file declares is taken for the user's. */
export function findServer(
  session: Session,
  pluginNames: readonly string[],
  spelt: string,
): McpServer {
  for (const plugin of pluginNames) {
    const prefix = `plugin_${inToolName(plugin)}_`;
    if (!spelt.startsWith(prefix)) continue;
    return { name: `plugin:${plugin}:${spelt.slice(prefix.length)}`, source: "plugin" };
  }
  const { host, cwd } = session;
  const state = projectsFileValue(session);
  const holders = {
    local: [valueAt(state, ["projects", findRepository(host, cwd)?.main ?? cwd])],
    project: ancestors(cwd).map((folder) =>
      valueOf(readJsonFile(host, child(folder, ".mcp.json"), LIMITS.largeFileBytes))
    ),
    user: [state],
  };
  return Object.entries(holders).flatMap(([source, some]) =>
    some.flatMap((holder) => Object.keys(asObject(asObject(holder).mcpServers)))
      .map((name) => ({ name, source }))
  ).find(({ name }) => inToolName(name) === spelt) ?? { name: spelt, source: "user" };
}
