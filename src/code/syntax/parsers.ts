/** The parsers take longer to load than most commands take to run, so each waits to be needed. */

import { once } from "../../host/cached.ts";
import type { Host } from "../../host/host.ts";
import type { Code } from "../facts.ts";
import type { Language, Parsed } from "./tree.ts";

type Parser = (code: Pick<Code, "text" | "file">) => Parsed;

const LOADERS: Readonly<Record<Language, () => Promise<Parser>>> = {
  python: async () => (await import("./python.ts")).parsePython,
  javascript: async () => (await import("./javascript.ts")).parseJavaScript,
};

const loaded: Partial<Record<Language, Parser>> = {};

/** Interrupts work that cannot wait for a module to load. `withParsers` starts that work again. */
export class ParserNeeded {
  constructor(readonly language: Language) {}
}

/** Runs `work`, which may call `parseCode` and must be safe to repeat. */
export async function withParsers<T>(work: () => T): Promise<T> {
  while (true) {
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof ParserNeeded)) throw thrown;
      loaded[thrown.language] = await LOADERS[thrown.language]();
    }
  }
}

export function parseCode(
  host: Host,
  language: Language,
  code: Pick<Code, "text" | "file">,
): Parsed {
  const parser = loaded[language];
  if (!parser) throw new ParserNeeded(language);
  return once(host, `tree ${language} ${code.file ?? `\0${code.text}`}`, () => {
    try {
      return parser(code);
    } catch (error) {
      // Code that is nested deeper than the stack allows.
      if (error instanceof RangeError) return { error: { at: 0, isCertain: false } };
      throw error;
    }
  });
}
