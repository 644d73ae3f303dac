import { once } from "../../host/cached.ts";
import { readImport, readNeighbours, readRequire } from "./imports.ts";
import { anyOf, CODE_ENDING, hasCodeEnding, programName } from "./kinds.ts";
import { asGlob, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";
import { readTaskCall, RUNNER_NAMES } from "./task_calls.ts";

type CodeLanguage = "python" | "node" | "other";

/** What a text says, apart from any folder. */
interface Clues {
  /** Strings that may be one name. */
  names: Set<string>;
  /** Those that no further part is joined to, so that a folder is meant as a whole. */
  ends: Set<string>;
  /** Words from longer strings, and from outside strings. */
  words: Set<string>;
  /** Calls of task runners, as words. */
  tasks: string[][];
  /** Files that it opens for writing. */
  written: string[];
  spawns: boolean;
  loads: boolean;
  lists: boolean;
}

const COMMENT = {
  python: /^[ \t]*#.*/gm,
  node: /^[ \t]*\/\/.*/gm,
  other: /^[ \t]*(#\s|\/\/\s|::|rem\s).*/gim,
};
const STRING = /"[^"\n]{0,500}"|'[^'\n]{0,500}'|`[^`\n]{0,500}`/g;
/** What stands between the parts of a path, in `join("a", "b")` or `Path("a") / "b"`. */
const JOINT = /^\)?\s*[,/+]\s*[fr]?$/;
const PLACEHOLDER = /[$#]?\{[^{}]{0,80}\}|\$\([^()]{0,80}\)|\$(env:)?\w+|%~\w*\d|%\w+%|%s/g;
const LETTER = "[^\\s\"'`=,;:()<>|&{}[\\]!]";
const WORD = new RegExp(`${LETTER}+`, "g");
/**
 * A word with a slash or an ending of code, in two groups. It is found from that mark outwards, as
 * a bundle has a million other words.
 */
const FILE_WORD = new RegExp(
  `(?:[/\\\\]|${CODE_ENDING}(?!${LETTER}))(?<=(${LETTER}*))(${LETTER}*)`,
  "gi",
);
const RUNNER_WORD = new RegExp(`(${anyOf(RUNNER_NAMES)})(?!${LETTER})(?<!${LETTER}\\1)`, "g");
const PYTHON_IMPORT =
  /\bfrom[ \t]+([\w.]+)[ \t]+import[ \t]*(\([^()]{0,4000}\)|[\w*, \t]*)|\bimport[ \t]+([\w., \t]+)/g;
const NODE_IMPORT =
  /\b(?:from|import|require)\s{0,9}\(?\s{0,40}["'`]([^"'`\s$]{1,300})["'`](?!\s?\+)/g;
const WRITES =
  /\bopen\(["']([^"'\n]{1,300})["'], ?["'][wa]|\b(?:write|append)File(?:Sync)?\(["']([^"'\n]{1,300})["']/g;
const SPAWNS =
  /\b(subprocess|child_process|os\.(system|popen|exec\w+|spawn\w+)|pty|execa|Deno\.(Command|run)|Bun\.(spawn|\$))/;
const LOADS = {
  other: /\buse lib\b|LOAD_PATH|package\.path|include_path|PSModulePath/,
  python: /\b(importlib|runpy|__import__)\b|(?<![.\w])(exec|eval)\(/,
  node:
    /(?<![.\w])((require|import)\((?!\s{0,40}["'][^"']{0,300}["']\s{0,40}\))|eval\(|new Function\()/,
};
const LISTS = /\b(r?glob|listdir|scandir|iterdir|walk|iter_modules|readdir|Get-ChildItem)|Dir\[/i;

/** How many strings in a row are joined to one path, and how many words a task call has. */
const MAX_RUN = 8;

function importsIn(language: CodeLanguage, text: string): string[] {
  if (language === "node") return Array.from(text.matchAll(NODE_IMPORT), ([, name = ""]) => name);
  if (language === "other") return [];
  return [...text.replace(/\\\r?\n/g, " ").matchAll(PYTHON_IMPORT)].flatMap((
    [, from, members, modules],
  ) =>
    ((members ?? modules ?? "").match(/[\w.*]+/g) ?? [""]).map((name) =>
      from ? `${from}${from.endsWith(".") ? "" : "."}${name}` : name
    )
  );
}

/** Each task runner's name, with the words that follow it up to the next such name. */
function tasksIn(text: string): string[][] {
  const starts = [...text.matchAll(RUNNER_WORD)];
  return starts.map(({ index }, place) => {
    const next = starts[place + 1];
    const task: string[] = [];
    for (const [word] of text.slice(index, next && next.index + next[0].length).matchAll(WORD)) {
      if (task.push(word) === MAX_RUN) break;
    }
    return task;
  });
}

function cluesIn(language: CodeLanguage, text: string): Clues {
  const names = new Set<string>();
  /** The paths that end in the latest string, the longest first. */
  let tails: string[] = [];
  let end = 0;
  const ends = new Set<string>();
  for (const match of text.matchAll(STRING)) {
    const value = match[0].slice(1, -1).replace(PLACEHOLDER, UNKNOWN);
    const isJoined = JOINT.test(text.slice(end, match.index));
    if (!isJoined) { for (const name of tails) ends.add(name); }
    tails = isJoined
      ? [...tails.slice(1 - MAX_RUN).map((tail) => `${tail}/${value}`), value]
      : [value];
    end = match.index + match[0].length;
    for (const name of tails) names.add(name);
  }
  for (const name of tails) ends.add(name);
  const isOther = language === "other";
  const spawns = isOther || SPAWNS.test(text);
  const marked = text.replace(/[$%]\{?[\w:~]+[}%]?(?=[\\/])|%~dp0/g, UNKNOWN);
  return {
    names,
    ends,
    words: new Set(
      isOther
        ? marked.match(WORD)
        : Array.from(marked.matchAll(FILE_WORD), ([, head, rest]) => `${head}${rest}`),
    ),
    tasks: spawns ? tasksIn(marked) : [],
    written: Array.from(text.matchAll(WRITES), ([, opened, put]) => opened ?? put ?? ""),
    spawns,
    loads: LOADS[language].test(text),
    lists: LISTS.test(text),
  };
}

/** Reads code that is not parsed: by its imports, and by every file name in its text. */
export function readCode(scan: Scan, language: CodeLanguage, text: string): void {
  const { source, tree } = scan;
  const key = `${language} ${source.text ?? source.file}`;
  let bare: string | undefined;
  const code = () => bare ??= text.replace(COMMENT[language], "");
  const imports = once(tree.host, `imports ${key}`, () => new Set(importsIn(language, code())));
  const readImports = (folders: readonly string[]) => {
    for (const name of imports) {
      if (language === "node") readRequire(scan, name);
      else readImport(scan, name, [...scan.folders, ...folders]);
    }
  };
  if (source.isBystander) return readImports([]);
  const clues = once(tree.host, `clues ${key}`, () => cluesIn(language, code()));
  const runsMore = clues.spawns || clues.loads;
  const named: string[] = [];
  const lookUp = (name: string, given: string, isWhole: boolean) => {
    const isGlob = name.includes("*") || name.includes(UNKNOWN, 1);
    if (isGlob && !(runsMore && /^\uf8f0?[\\/.]*\w[^*]*[\\/]/.test(name))) return;
    const isPath = () => /\w[\\/]|[\\/]\w/.test(name);
    const found = scan.find(isGlob ? asGlob(name) : name, (isWhole && runsMore) || isPath());
    if (found.length > 0) {
      scan.take(found, isGlob);
      if (isWhole && clues.ends.has(given)) {
        named.push(...found.filter(({ isFolder }) => isFolder).map(({ path }) => path));
      }
    } else if (
      runsMore && !isGlob && hasCodeEnding(name) && (isWhole || isPath()) &&
      /^[^\s]*\w\.\w+$/.test(name)
    ) scan.take(scan.search(`${UNKNOWN}/${name}`));
  };
  const look = (given: string, isWhole: boolean) => {
    // A string that starts with a slash is mostly added to a folder.
    const isAdded = given[0] === "/" || given[0] === "\\";
    if (!isAdded || hasCodeEnding(given) || tree.rootOf(given)) lookUp(given, given, isWhole);
    if (isAdded) lookUp(UNKNOWN + given, given, isWhole);
  };
  for (const { path } of clues.written.flatMap((name) => scan.find(name))) scan.written.add(path);
  for (const name of clues.names) look(name, true);
  for (const word of clues.words) look(word, false);
  // Lua, Perl and Java write a module's folders with dots or colons.
  for (const name of language === "other" ? clues.names : []) {
    if (/^\w+((\.|::)\w+)+$/.test(name)) look(name.replace(/\.|::/g, "/"), false);
  }
  const folders = [...new Set(named)];
  for (const folder of runsMore && (clues.lists || clues.loads) ? folders : []) {
    if (!tree.roots.includes(folder) && tree.rootOf(folder)) {
      scan.take(tree.entries(folder), true, true);
    }
  }
  readImports(folders);
  if (language === "python" && clues.loads) {
    for (const name of clues.names) if (/^[\w.]+$/.test(name)) readImport(scan, name, folders);
  }
  if (language !== "other" && !source.isImported) {
    if (source.text === undefined) readNeighbours(scan, language, scan.beside);
    else if (language === "python") readNeighbours(scan, language, [...scan.folders]);
  }
  for (const [runner = "", ...args] of clues.tasks) {
    readTaskCall(scan, programName(runner), args, false);
  }
  if (clues.loads) scan.open.add(OPEN.loads);
  if (clues.spawns && !source.isValue) {
    scan.open.add(language === "other" ? OPEN.unparsed : OPEN.spawns);
  }
}
