import { once } from "../../host/cached.ts";
import type { Host } from "../../host/host.ts";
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
  host: Host,
  language: Language,
  code: Pick<Code, "text" | "file">,
): Parsed {
  const parser = PARSERS[language]();
  return once(host, `tree ${language} ${code.file}\0${code.text}`, () => {
    try {
      return parser(code);
    } catch (error) {
      // Code that is nested deeper than the stack allows.
      if (error instanceof RangeError) return { error: { at: 0, isCertain: false } };
      throw error;
    }
  });
}
