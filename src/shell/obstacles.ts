import { once } from "../host/cached.ts";
import { errorCode, isAbsent } from "../host/errors.ts";
import type { FileInfo, Host } from "../host/host.ts";
import { baseName } from "../host/paths.ts";
import { isOnNoexecMount, mayExecute } from "./access.ts";
import type { Build } from "./binaries.ts";
import { isNative, mayEmulate } from "./emulation.ts";
import { type Header, headerOf, type Shebang } from "./header.ts";
import { SCRIPT_ENDING } from "./known_programs.ts";
import type { ShellContext } from "./model.ts";
import { findOnPath, programFile } from "./programs.ts";

/** What keeps a file from starting. */
export type Obstacle =
  | "missing"
  | "not-a-file"
  | "empty"
  | "not-on-path"
  | "not-executable"
  | "unreadable"
  | "noexec"
  | "wrong-platform"
  | "missing-loader"
  | "not-a-program"
  | "needs-shell"
  | "lfs-pointer"
  | "crlf-shebang"
  | "no-shebang"
  | "missing-interpreter"
  | "broken-interpreter"
  | "interpreter-not-on-path"
  /** It cannot be told. */
  | "unknown";

/** Undefined when nothing is in the way. */
type Hindrance = Obstacle | undefined;

export const BATCH_FILE = /\.(cmd|bat)$/i;

/** A longer chain of interpreters is most likely a loop. */
const MOST_INTERPRETERS = 4;

/** A doubt never hides an obstacle that is certain. */
function surest(...found: Hindrance[]): Hindrance {
  return found.find((one) => one && one !== "unknown") ?? found.find((one) => one);
}

function infoOrObstacle(host: Host, path: string): FileInfo | Obstacle {
  try {
    return host.files.stat(path);
  } catch (error) {
    if (isAbsent(error)) return "missing";
    return errorCode(error) === "EACCES" ? "unreadable" : "unknown";
  }
}

function loaderObstacle(loader: string, context: ShellContext, depth: number): Hindrance {
  if (!loader.startsWith("/")) return "unknown";
  const obstacle = programObstacle(loader, context, depth + 1);
  return obstacle && obstacle !== "unknown" ? "missing-loader" : obstacle;
}

function binaryObstacle(builds: readonly Build[], context: ShellContext, depth: number): Hindrance {
  const { host } = context;
  if (builds.length === 0) return "not-a-program";
  const build = builds.find((one) => isNative(host, one));
  if (!build) return builds.some((one) => mayEmulate(host, one)) ? "unknown" : "wrong-platform";
  return surest(
    build.isDoubtful ? "unknown" : undefined,
    build.loader === undefined ? undefined : loaderObstacle(build.loader, context, depth),
  );
}

/** What an interpreter's own obstacle means for the script. Any other breaks it. */
const FOR_THE_SCRIPT: Readonly<Partial<Record<Obstacle, Obstacle>>> = {
  "missing": "missing-interpreter",
  "not-a-file": "missing-interpreter",
  "interpreter-not-on-path": "interpreter-not-on-path",
  // Whether a shell steps in depends on who started it.
  "no-shebang": "unknown",
  "unknown": "unknown",
};

function interpreterObstacle(path: string, context: ShellContext, depth: number): Hindrance {
  const obstacle = programObstacle(path, context, depth + 1);
  return obstacle && (FOR_THE_SCRIPT[obstacle] ?? "broken-interpreter");
}

function envObstacle(words: readonly string[], context: ShellContext, depth: number): Hindrance {
  const { host, searchPath } = context;
  const isSplit = words[0] === "-S";
  const operands = words.slice(isSplit ? 1 : 0);
  const name = operands.find((word) => !/^(?!PATH=)\w+=/.test(word));
  // Other options, and a new PATH, change which program is meant.
  if (!name || /^-|=/.test(name)) return "unknown";
  // Without -S, Linux hands over the rest of the line as one word.
  const doubt = host.platform === "linux" && !isSplit && words.length > 1 ? "unknown" : undefined;
  if (name.startsWith("/")) return surest(doubt, interpreterObstacle(name, context, depth));
  if (name.includes("/") || !searchPath) return "unknown";
  const file = findOnPath(host, searchPath, name);
  if (!file) return "interpreter-not-on-path";
  return surest(doubt, interpreterObstacle(file, context, depth));
}

function shebangObstacle(header: Shebang, context: ShellContext, depth: number): Hindrance {
  const { host } = context;
  if (header.endsInCarriageReturn) return "crlf-shebang";
  const [interpreter = "", ...rest] = header.words;
  if (!interpreter.startsWith("/")) return "missing-interpreter";
  const info = infoOrObstacle(host, interpreter);
  // macOS takes no script as an interpreter, and leaves the file to the shell.
  const isLeftToShell = host.platform === "darwin" && typeof info !== "string" && info.isFile &&
    headerOf(host, interpreter, info.size).kind === "shebang";
  return surest(
    isLeftToShell ? "unknown" : undefined,
    interpreterObstacle(interpreter, context, depth),
    baseName(interpreter) === "env" ? envObstacle(rest, context, depth) : undefined,
  );
}

/** Git Bash maps a `#!` line's path to a place that only it knows, so little is sure to fail. */
function startsInGitBash(path: string, header: Header, context: ShellContext, depth: number) {
  if (!context.gitBash) return false;
  if (BATCH_FILE.test(path)) return true;
  if (header.kind !== "shebang") return path.endsWith(".sh");
  if (header.endsInCarriageReturn) return false;
  const [interpreter, ...rest] = header.words;
  if (/^(\/usr)?\/bin\/(env )?(ba)?sh( |$)/.test(header.words.join(" "))) return true;
  // The client hands a `.sh` file to Bash, whatever interpreter it names.
  return interpreter === "/usr/bin/env" && !path.endsWith(".sh") &&
    !envObstacle(rest, context, depth);
}

function contentObstacle(
  path: string,
  size: number,
  context: ShellContext,
  depth: number,
): Hindrance {
  if (size === 0) return "empty";
  const header = headerOf(context.host, path, size);
  switch (header.kind) {
    case "binary":
      return binaryObstacle(header.builds, context, depth);
    case "denied":
      // A binary runs without being readable, and only the name tells which this is.
      return SCRIPT_ENDING.test(path) ? "unreadable" : "unknown";
    case "lfs-pointer":
    case "unknown":
      return header.kind;
  }
  if (context.host.platform === "windows") {
    if (/\.exe$/i.test(path)) return header.kind === "plain" ? "not-a-program" : "unknown";
    return startsInGitBash(path, header, context, depth) ? undefined : "unknown";
  }
  return header.kind === "shebang" ? shebangObstacle(header, context, depth) : "no-shebang";
}

/** What keeps a file from being executed. `depth` counts the interpreters that led to it. */
export function programObstacle(path: string, context: ShellContext, depth = 0): Hindrance {
  const { host, searchPath, gitBash } = context;
  if (depth > MOST_INTERPRETERS) return "unknown";
  return once(host, `program ${depth} ${path}\0${searchPath}\0${gitBash}`, () => {
    const file = programFile(host, path) ?? path;
    const info = infoOrObstacle(host, file);
    if (typeof info === "string") return info;
    if (!info.isFile) return "not-a-file";
    const isAllowed = mayExecute(host, info);
    if (isAllowed === false) return "not-executable";
    const isNoexec = isOnNoexecMount(host, file, info);
    if (isNoexec) return "noexec";
    const doubt = isAllowed === undefined || isNoexec === undefined ? "unknown" : undefined;
    return surest(doubt, contentObstacle(file, info.size, context, depth));
  });
}

/** What keeps an interpreter from running a file. It needs no execute bit, on file or mount. */
export function scriptObstacle(path: string, { host }: ShellContext): Hindrance {
  const info = infoOrObstacle(host, path);
  if (typeof info === "string") return info;
  // Python and Node can run a folder, and Python an archive or bytecode.
  if (!info.isFile) return "unknown";
  if (info.size === 0) return "empty";
  const { kind } = headerOf(host, path, info.size);
  if (kind === "plain" || kind === "shebang") return undefined;
  if (kind === "denied") return "unreadable";
  return kind === "lfs-pointer" ? kind : "unknown";
}
