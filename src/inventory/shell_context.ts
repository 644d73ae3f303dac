import { settingsVariable } from "../client/restrictions.ts";
import type { ShellContext } from "../shell/model.ts";
import type { HookSet, Settings } from "./model.ts";

/** The surroundings in which the client would run the commands of `set`. */
export function shellContextOf(
  { session, layers }: Pick<Settings, "session" | "layers">,
  set?: Pick<HookSet, "root">,
): ShellContext {
  const { host, cwd, home } = session;
  const variables = new Map([
    ["HOME", settingsVariable(layers, "HOME")?.value ?? home],
    ["CLAUDE_PROJECT_DIR", cwd],
  ]);
  if (set?.root) variables.set("CLAUDE_PLUGIN_ROOT", set.root);
  const searchPath = settingsVariable(layers, "PATH")?.value ?? host.env("PATH");
  return { host, cwd, variables, searchPath };
}
