/** What to do about a file that a command starts and that is not there. */

import { attempt } from "../../host/errors.ts";
import { statOf } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { ancestors, baseName, below, child, isWithin, parent } from "../../host/paths.ts";
import type { Conduct } from "../../shell/conduct/model.ts";
import { interpreterNamed, programName, SCRIPT_ENDING } from "../../shell/known_programs.ts";
import { findOnPath } from "../../shell/programs.ts";
import { quoted } from "../../text/quote.ts";
import { obstacleTo, type Target } from "../../shell/targets.ts";
import { runsPackages } from "../../shell/unwrap.ts";
import type { Hook } from "../../inventory/model.ts";

const ABSOLUTE = /^([a-z]:)?\//i;

/** A home folder on Linux, macOS or Windows, the last also as Git Bash and WSL write it. */
const SOME_HOME = /^(?:[a-z]:|(?:\/mnt)?\/[a-z])?\/(?:(?:users|home)\/[^/]+|root)\/(.+)/i;

/** An interpreter in one of these has packages that the one on `PATH` lacks. */
const ENVIRONMENT = /\/(\.?v?envs?|\.?virtualenvs|node_modules)\//;

/** What a build or an installation has yet to make. */
const MADE_LATER = /\/(node_modules|\.?venv|vendor|dist|build|out|target|bin|lib)\//;

const USUAL_FOLDERS = ["", "hooks", "scripts", ".claude", ".claude/hooks", ".claude/scripts"];

/** A word for a file below the folder in a variable. */
function wordBelow({ usesShell }: Conduct, variable: string, rest: string): string | undefined {
  if (!usesShell) return variable === "HOME" ? undefined : `\${${variable}}/${rest}`;
  return `"$${variable}"/${/^[\w./@+-]+$/.test(rest) ? rest : quoted(rest)}`;
}

/** The same file here, for a path from another machine or from before the project moved. */
function movedFile(conduct: Conduct, hook: Hook, path: string): string | undefined {
  const { host, variables } = conduct.context;
  const here = (variable: string, rest: string | undefined) => {
    const folder = variables.get(variable);
    const isThere = folder && rest && statOf(host, child(folder, rest))?.isFile;
    return isThere ? wordBelow(conduct, variable, rest) : undefined;
  };
  const inHome = here("HOME", SOME_HOME.exec(path)?.[1]);
  // Another project has other files, so only a project's or plugin's own hook may name one of them.
  const root = hook.set.root
    ? "CLAUDE_PLUGIN_ROOT"
    : hook.set.isFromProject && "CLAUDE_PROJECT_DIR";
  if (inHome || !root) return inHome;
  const parts = path.split("/");
  // A name alone could be any file's, unless its folder has the root's name too.
  const isInRoot = parts.at(-2) === baseName(variables.get(root) ?? "");
  return parts.slice(1, isInRoot ? undefined : -1)
    .map((_, index) => here(root, parts.slice(index + 1).join("/"))).find(Boolean);
}

/** The name on `PATH` of an interpreter that is given by a path of another machine. */
function nameOnPath({ context: { host, searchPath } }: Target, path: string): string | undefined {
  const name = programName(path);
  if (!searchPath || ENVIRONMENT.test(path)) return undefined;
  if (!interpreterNamed(name) && !runsPackages(name)) return undefined;
  return [name, .../^python(3[\d.]*)?$/.test(name) ? ["python3"] : []]
    .find((one) => findOnPath(host, searchPath, one));
}

/** The word that names the missing file as it is on this machine, if it is plainly here. */
export function wordHere(conduct: Conduct, hook: Hook, target: Target): string | undefined {
  const path = target.word.value?.replaceAll("\\", "/") ?? "";
  // A path that starts from a variable is this machine's already.
  if (!ABSOLUTE.test(path) || /[$~`]/.test(target.word.text)) return undefined;
  const moved = movedFile(conduct, hook, path);
  if (moved || target.role === "script") return moved;
  const script = conduct.invocations.find(({ program }) => program === target.word)?.targets[1];
  const isScriptHere = script && (!obstacleTo(script) || wordHere(conduct, hook, script));
  return isScriptHere ? nameOnPath(target, path) : undefined;
}

function namesIn(host: Host, folder: string): string[] | undefined {
  return attempt(() => [...host.files.list(folder)].map(({ name }) => name));
}

function stemOf(name: string): string {
  return name.replace(/(?!^)\..*/, "").replaceAll("-", "_").toLowerCase();
}

/** Whether nothing suggests that the hook could work: here once mended, elsewhere, or later. */
export function isGoneForGood(conduct: Conduct, { set }: Hook, target: Target): boolean {
  const { host, cwd, variables } = conduct.context;
  const { path, isRelative, word } = target;
  const [start] = conduct.invocations;
  if (!conduct.isSimple || !path || start?.targets.at(-1)?.word !== word) return false;
  if (/^[a-z]:|\\/i.test(word.value ?? "") && host.platform !== "windows") return false;
  if (start.args.some(({ value = "" }) => SCRIPT_ENDING.test(value))) return false;
  // A user's hook may name a script that only some projects have.
  if (!set.isFromProject && (isRelative || word.text.includes("CLAUDE_PROJECT_DIR"))) return false;
  // Any other file may be there on the machine of someone else who has these settings.
  const home = variables.get("HOME") ?? cwd;
  const owner = [set.root ?? [], set.isFromProject ? cwd : home, set.scope === "local" ? home : []]
    .flat().find((folder) => isWithin(host.platform, folder, path));
  if (!owner || MADE_LATER.test(`/${below(host.platform, owner, path)}`)) return false;
  const nearest = ancestors(parent(path)).find((folder) => statOf(host, folder)) ?? owner;
  // A submodule that is not checked out is an empty folder.
  if (nearest !== parent(path) && namesIn(host, nearest)?.length === 0) return false;
  const stem = stemOf(baseName(path));
  return ![nearest, ...USUAL_FOLDERS.flatMap((name) => [child(cwd, name), child(home, name)])]
    .some((folder) => namesIn(host, folder)?.some((name) => stemOf(name) === stem));
}
