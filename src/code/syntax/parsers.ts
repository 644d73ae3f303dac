import { lazy } from "../../host/lazy.ts";
import type { Code } from "../facts.ts";
import type { Language, Parsed } from "./tree.ts";

// Each parser takes longer to load than most commands take to run.
const PARSERS = {
  python: lazy(async () => (await import("./python.ts")).parsePython),
  javascript: lazy(async () => (await import("./javascript.ts")).parseJavaScript),
};

/** Call it inside `whenLoaded`. */
export function parseCode(
  language: Language,
  code: Pick<Code, "text" | "file">,
): Parsed {
  const parser = PARSERS[language]();
  try {
    return parser(code);
  } catch (error) {
    // Code that is nested deeper than the stack allows.
    if (error instanceof RangeError) return { error: { at: 0, isCertain: false } };
    throw error;
  }
}
