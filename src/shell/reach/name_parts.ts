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

/** One part of a name, with all that a look-up asks about it. */
export interface Part {
  wanted: string;
  stem: string;
  isGlob: boolean;
  /** It stands for any number of folders, and so does `isUnknown` unless it is the last. */
  isDeep: boolean;
  isUnknown: boolean;
}

/** In lower case: a repository that is checked on Linux is also used where case is ignored. */
export function stemOf(name: string): string {
  return name.toLowerCase().replace(/(?<=.)\.[^]*/, "");
}

export function partsOf(name: string): Part[] {
  return name.split("/").map((part) => ({
    wanted: part.toLowerCase(),
    stem: stemOf(part),
    isGlob: MARK.test(part),
    isDeep: part.includes(STAR + STAR),
    isUnknown: part === UNKNOWN,
  }));
}
