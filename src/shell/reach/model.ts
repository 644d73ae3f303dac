/** A file that a command would run or read, directly or through other scripts. */
export interface Script {
  path: string;
  /** It is a link to a place that is out of bounds, so it was not opened. */
  leadsOutside: boolean;
  isMissing: boolean;
  /** It is surely started or sourced, as against merely nameable. */
  isStarted: boolean;
  runsDownload: boolean;
}

export interface Reach {
  /** Those that are started come first. */
  scripts: Script[];
  runsDownload: boolean;
  /** A limit was hit or a folder could not be listed, so files may be left out. */
  isIncomplete: boolean;
  /** The names of what it starts, without any argument. */
  programs: string[];
  /** Why it runs code that no list of files can pin. Empty when the list is all there is. */
  open: string[];
}

export const OPEN = {
  tests: "it runs the repository's tests",
  build: "it builds or installs the repository's code",
  tool: "it starts a program that may load the repository's code",
  named: "it starts a program named at run time",
  made: "it runs code that is made or fetched at run time",
  loads: "it loads code that is chosen at run time",
  packages: "it loads packages that the repository installs",
  spawns: "it has a script that starts other programs",
  outside: "it runs a file outside the repository",
  unparsed: "it has code that was only searched for file names",
} as const;

export type Language = "shell" | "python" | "node" | "other" | "package" | "make" | "just";

/** Something to scan: a file, or text that a command holds. */
export interface Subject {
  /** The file, or the one that holds `text`. */
  file?: string;
  text?: string;
  /** For a file, this overrules its ending and its first line. */
  language?: Language;
  /** The working folder. */
  folder: string;
  /** The words given to a task runner, some of which choose its tasks. */
  tasks?: readonly string[];
  /** Another script imports it, so its own folder is not searched first. */
  isImported?: boolean;
  /** How many levels of inline text lead to it. */
  depth?: number;
  /**
   * It only lies in a folder, or belongs to a task, that a script mentions. What it starts or
   * imports is followed, but not what it mentions in turn, which would soon be the whole tree.
   */
  isBystander?: boolean;
  /** It is a variable's value, which need not be a command. */
  isValue?: boolean;
}

// A name is text in which these marks stand for what is not known. No real name has them.

/** Any text, with or without slashes. */
export const UNKNOWN = "\uf8f0";
/** A glob's `*`. */
export const STAR = "\uf8f1";
/** A glob's `?` or `[…]`. */
export const ONE = "\uf8f2";

export const MARK = /[\uf8f0-\uf8f2]/;

export function asGlob(text: string): string {
  return text.replaceAll("*", STAR).replace(/\?|\[[^\]/]{1,40}\]/g, ONE);
}
