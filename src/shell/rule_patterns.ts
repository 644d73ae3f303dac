import ignore from "ignore";
import { below, child } from "../host/paths.ts";

/** Whether `text` is `pieces` in order, with anything between them. */
function spans(pieces: readonly string[], text: string): boolean {
  const [first = "", ...middle] = pieces;
  const last = middle.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of middle) {
    const start = text.indexOf(piece, end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return text.length - last.length >= end && text.endsWith(last);
}

function piecesOf(pattern: string): string[] {
  const pieces = [""];
  for (const [token] of pattern.matchAll(/\\[*()\\]|[^]/g)) {
    if (token === "*") pieces.push("");
    else pieces[pieces.length - 1] += token.slice(-1);
  }
  return pieces;
}

/** `*` is any text, slashes included. A lone `*` after a space may also be nothing, space and all. */
export function wildcardFits(pattern: string, text: string): boolean {
  const pieces = piecesOf(pattern.trim());
  const isTailOptional = pieces.length === 2 && pieces[1] === "";
  return spans(pieces, text) || (isTailOptional && pieces[0] === `${text} `) ||
    spans(piecesOf(pattern.trim().replaceAll("/**/", "/")), text);
}

export function squeezed(text: string): string {
  return text.replace(/[ \t]+/g, " ");
}

/** Whether a Bash rule's pattern fits one simple command. Before a final `:*`, stars are text. */
export function commandFits(pattern: string, text: string): boolean {
  return [pattern, squeezed(pattern)].some((rule) => {
    if (!/.:\*$/.test(rule)) return wildcardFits(rule, text) || wildcardFits(rule, text.trim());
    return `${text} `.startsWith(`${piecesOf(rule.slice(0, -2)).join("*")} `);
  });
}

/** The folders that a file pattern may start from. */
export interface Anchors {
  cwd: string;
  home: string;
  /** What a single leading `/` stands for. */
  root: string;
}

function anchored(pattern: string, { cwd, home, root }: Anchors): [folder: string, rest: string] {
  if (pattern.startsWith("//")) return ["/", pattern.slice(1)];
  if (pattern.startsWith("~/")) return [home, pattern.slice(1)];
  return pattern.startsWith("/") ? [root, pattern] : [cwd, pattern.replace(/^\.\//, "")];
}

/** A pattern from `~/` or `//`, with what `leadsTo` makes of the part before its first wildcard. */
export function throughLinks(pattern: string, anchors: Anchors, leadsTo: (path: string) => string) {
  if (!/^[~/]\//.test(pattern)) return pattern;
  const [folder, rest] = anchored(pattern, anchors);
  const [, plain = "", wild = ""] = /^(.*?)(\/[^/]*[*?[\\].*)?$/s.exec(rest) ?? [];
  return `/${leadsTo(child(folder, plain.slice(1))).replace(/[*?[\\]/g, "\\$&")}${wild}`;
}

/**
 * Whether an absolute path fits a pattern, which is read as a line of `.gitignore` in any case. One
 * in a list comes with the later patterns that start with `!`, and there `name/**` is just `name`.
 */
export function pathFits(
  pattern: string,
  path: string,
  anchors: Anchors,
  negations?: readonly string[],
): boolean {
  const [folder, rest] = anchored(pattern, anchors);
  const relative = below("linux", folder, path);
  // A negation is never anchored, so it meets only the patterns of the working folder.
  const lines = negations
    ? [rest, ...folder === anchors.cwd ? negations : []].map((line) =>
      line.replace(/(?<=.)\/\*\*$/, "")
    )
    : [rest];
  return !!relative && ignore({ allowRelativePaths: true }).add(lines).ignores(relative);
}
