import { once } from "../../host/cached.ts";
import { kept } from "../../host/kept.ts";
import { importsIn } from "../../code/imports.ts";
import { cluesIn, type CodeLanguage } from "./code_clues.ts";
import { readImport, readNeighbours, readRequire } from "./imports.ts";
import { programName } from "../known_programs.ts";
import { hasCodeEnding } from "./kinds.ts";
import { asGlob, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";
import { readTaskCall } from "./task_calls.ts";

/** The modules that code imports. Undefined if it cannot be parsed, as a huge bundle is not. */
function importsOf({ subject }: Scan, language: CodeLanguage, text: string) {
  if (language === "other") return [];
  const code = { text, file: subject.text === undefined ? subject.file : undefined };
  return importsIn(language === "node" ? "javascript" : language, code);
}

/** Reads code that is no shell's: by its imports, and by every file name in its text. */
export function readCode(scan: Scan, language: CodeLanguage, text: string): void {
  const { subject, tree } = scan;
  // One file yields several texts: its own, its inline code, and each choice of its recipes.
  const remembered = <T>(what: string, workOut: () => T) =>
    kept(
      once(tree.host, `${what} ${language} ${subject.file}`, () => new Map<string, T>()),
      text,
      workOut,
    );
  const imports = remembered("imports", () => importsOf(scan, language, text));
  const readImports = (folders: readonly string[]) => {
    for (const name of imports ?? []) {
      if (language === "node") readRequire(scan, name);
      else readImport(scan, name, [...scan.folders, ...folders]);
    }
  };
  if (imports && subject.isBystander) return readImports([]);
  const clues = remembered("clues", () => cluesIn(language, text));
  if (!imports) {
    scan.open.add(OPEN.unparsed);
    // Any of its words may be a module.
    if (language === "node") scan.open.add(OPEN.packages);
    const names = language === "python" ? new Set(text.match(/[\w.]+/g)) : [];
    for (const name of names) readImport(scan, name, [...scan.folders]);
  }
  const runsMore = clues.spawns || clues.loads;
  const named: string[] = [];
  const lookUp = (name: string, given: string, isWhole: boolean) => {
    const isGlob = name.includes("*") || name.includes(UNKNOWN, 1);
    if (isGlob && !(runsMore && /^\uf8f0?[\\/.]*\w[^*]*[\\/]/.test(name))) return;
    const isPath = () => /\w[\\/]|[\\/]\w/.test(name);
    const found = scan.find(isGlob ? asGlob(name) : name, (isWhole && runsMore) || isPath());
    if (found.length > 0) {
      scan.take(found, isGlob);
      if (isWhole && clues.names.get(given)) {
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
  for (const name of clues.names.keys()) look(name, true);
  for (const word of clues.words) look(word, false);
  // Lua, Perl and Java write a module's folders with dots or colons.
  for (const name of language === "other" ? clues.names.keys() : []) {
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
    for (const name of clues.names.keys()) {
      if (/^[\w.]+$/.test(name)) readImport(scan, name, folders);
    }
  }
  if (language !== "other" && !subject.isImported) {
    if (subject.text === undefined) readNeighbours(scan, language, scan.beside);
    else if (language === "python") readNeighbours(scan, language, [...scan.folders]);
  }
  for (const [runner = "", ...args] of clues.tasks) {
    readTaskCall(scan, programName(runner), args, false);
  }
  if (clues.loads) scan.open.add(OPEN.loads);
  if (clues.spawns && !subject.isValue) {
    scan.open.add(language === "other" ? OPEN.unparsed : OPEN.spawns);
  }
}
