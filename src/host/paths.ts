import { normalize } from "pathe";
import type { Platform } from "./host.ts";

/** Brings a path from the system, a variable or a file into the forward-slash form used inside. */
export function withSlashes(platform: Platform, path: string): string {
  if (platform !== "windows") return path;
  // Windows gives a real path in its long form: \\?\C:\… or \\?\UNC\server\….
  return path.replaceAll("\\", "/").replace(/^\/\/\?\/UNC\//, "//").replace(/^\/\/\?\//, "");
}

export function isAbsolute(platform: Platform, path: string): boolean {
  return platform === "windows" ? /^([a-z]:)?[\\/]/i.test(path) : path.startsWith("/");
}

/** The `C:` that a Windows path starts with, if any. */
export function driveOf(path: string): string | undefined {
  return /^[a-z]:/i.exec(path)?.[0];
}

/** Resolves `path` against the absolute folder `base`, without touching the disk. */
export function absolute(platform: Platform, base: string, path: string): string {
  const joined = withSlashes(platform, isAbsolute(platform, path) ? path : child(base, path));
  // Nearly every path is normal already, and the first call into pathe is dear for the hook.
  const isNormal = ["//", "/./", "/../"].every((oddity) => !`${joined}/`.includes(oddity));
  if (isNormal && platform !== "windows") return joined;
  // pathe applies Windows rules everywhere, but on Unix a backslash is part of a name and // is /.
  const normal = platform === "windows"
    ? normalize(joined)
    : normalize(joined.replaceAll("\\", "\0").replace(/^\/+/, "/")).replaceAll("\0", "\\");
  return normal.endsWith("/") ? parent(normal) : normal;
}

export function child(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The folder that holds `path`. A root is its own parent. */
export function parent(path: string): string {
  const above = path.slice(0, path.lastIndexOf("/"));
  return above === "" || (above.length === 2 && above[1] === ":") ? `${above}/` : above;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** `folder` and each folder above it, nearest first. */
export function ancestors(folder: string): string[] {
  const above = parent(folder);
  return above === folder ? [folder] : [folder, ...ancestors(above)];
}

/** Windows and macOS ignore the case of file names by default. */
export function comparable(platform: Platform, path: string): string {
  return platform === "linux" ? path : path.toLowerCase();
}

export function samePath(platform: Platform, a: string, b: string): boolean {
  return comparable(platform, a) === comparable(platform, b);
}

/** The part of `path` below `folder`: "" for the folder itself, undefined for a path outside it. */
export function below(platform: Platform, folder: string, path: string): string | undefined {
  if (samePath(platform, folder, path)) return "";
  const prefix = child(folder, "");
  return samePath(platform, prefix, path.slice(0, prefix.length))
    ? path.slice(prefix.length)
    : undefined;
}

export function isWithin(platform: Platform, folder: string, path: string): boolean {
  return below(platform, folder, path) !== undefined;
}

/** Splits the value of `PATH`, or of a variable like it. */
export function splitPathList(platform: Platform, list: string): string[] {
  return list.split(platform === "windows" ? ";" : ":").filter((entry) => entry !== "");
}
