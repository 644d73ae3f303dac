import { once } from "../../host/cached.ts";
import { kept } from "../../host/kept.ts";
import { ClueText, type CodeLanguage } from "./code_clues.ts";
import { readImport, readNeighbours, readRequire } from "./imports.ts";
import { programName } from "../known_programs.ts";
import { hasCodeEnding } from "./kinds.ts";
import { asGlob, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";
import { readTaskCall } from "./task_calls.ts";

/** Reads code that is not parsed: by its imports, and by every file name in its text. */
export function readCode(scan: Scan, language: CodeLanguage, text: string): void {
  const { subject, tree } = scan;
  // One file yields several texts: its own, its inline code, and each choice of its recipes.
  const known = once(
    tree.host,
    `code ${language} ${subject.file}`,
    () => new Map<string, ClueText>(),
  );
  const code = kept(known, text, () => new ClueText(language, text));
  const readImports = (folders: readonly string[]) => {
    for (const name of code.imports) {
      if (language === "node") readRequire(scan, name);
      else readImport(scan, name, [...scan.folders, ...folders]);
    }
  };
  if (subject.isBystander) return readImports([]);
  const { clues } = code;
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
