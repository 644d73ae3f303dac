import type { Platform } from "../../host/host.ts";
import { MARK, ONE, STAR, UNKNOWN } from "./model.ts";

/** Takes each run between stars at its first place, so that no pattern can make it backtrack. */
export function fitter(pattern: string): (name: string) => boolean {
  const runs = pattern.replaceAll(UNKNOWN, STAR).split(STAR).map((run) => run.split(""));
  return (name) => {
    let at = 0;
    return runs.every((run, index) => {
      const latest = name.length - run.length;
      const isAt = (start: number) =>
        run.every((char, offset) => char === ONE || char === name[start + offset]);
      if (index === runs.length - 1) return latest >= at && (index > 0 || !latest) && isAt(latest);
      while (index > 0 && at <= latest && !isAt(at)) at++;
      const isFound = at <= latest && isAt(at);
      at += run.length;
      return isFound;
    });
  };
}

/** In lower case: a repository that is checked on Linux is also used where case is ignored. */
export function stemOf(name: string): string {
  const lower = name.toLowerCase();
  const dot = lower.indexOf(".", 1);
  return dot < 0 ? lower : lower.slice(0, dot);
}

/** One part of a name, with all that a look-up asks about it. Most look-ups end at the first. */
export class Part {
  readonly wanted: string;
  readonly stem: string;
  readonly isGlob: boolean;
  /** It stands for any number of folders. */
  readonly isDeep: boolean;
  readonly #name: string;
  readonly #end: number;
  #next?: Part;

  constructor(name: string, start = 0) {
    this.#name = name;
    this.#end = name.indexOf("/", start);
    const text = this.#end < 0 ? name.slice(start) : name.slice(start, this.#end);
    this.wanted = text.toLowerCase();
    this.stem = stemOf(this.wanted);
    this.isGlob = MARK.test(text);
    this.isDeep = this.isGlob && (text.includes(STAR + STAR) || (text === UNKNOWN && !this.isLast));
  }

  get isLast(): boolean {
    return this.#end < 0;
  }

  get next(): Part | undefined {
    return this.isLast ? undefined : this.#next ??= new Part(this.#name, this.#end + 1);
  }
}

/** A name with a part that is empty, `.` or `..`, or with a character that ends a path. */
const IRREGULAR = /^\.{0,2}(?:\/|$)|\/\.{0,2}(?:\/|$)|\0/;

/** A name's first part, unless its meaning depends on a folder's path: it is absolute, or goes up. */
export function firstPart(platform: Platform, name: string): Part | undefined {
  if (platform === "windows" && /[\\:]/.test(name)) return undefined;
  if (!IRREGULAR.test(name)) return new Part(name);
  const parts = name.split("/").filter((part) => part !== "" && part !== ".");
  const isOwn = parts.length > 0 && name[0] !== "/" && !name.includes("\0") &&
    !parts.includes("..");
  return isOwn ? new Part(parts.join("/")) : undefined;
}
