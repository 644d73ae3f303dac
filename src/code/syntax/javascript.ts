/** Parses JavaScript and TypeScript with Babel. */

import { parse, type ParseError, type ParserPlugin } from "@babel/parser";
import type { Code } from "../facts.ts";
import { lowerAll } from "./javascript_statements.ts";
import { block, type Parsed } from "./tree.ts";

function pluginsFor(file: string): ParserPlugin[] {
  if (/\.[cm]?ts$/.test(file)) return ["typescript", "decorators-legacy"];
  if (file.endsWith(".tsx")) return ["typescript", "jsx"];
  return file.endsWith(".jsx") ? ["jsx"] : [];
}

function isParseError(error: unknown): error is ParseError {
  return error instanceof SyntaxError && "reasonCode" in error;
}

/** What Babel rejects only for want of a plugin, or for the kind of module that it has guessed. */
const NOT_CERTAIN = /Plugin|Module|Await|Strict|ImportAttributes|ImportMeta/;

export function parseJavaScript({ text, file = "" }: Pick<Code, "text" | "file">): Parsed {
  try {
    const { program, errors } = parse(text, {
      sourceType: file.endsWith(".mjs") ? "module" : "unambiguous",
      allowReturnOutsideFunction: true,
      allowUndeclaredExports: true,
      attachComment: false,
      createImportExpressions: true,
      errorRecovery: true,
      plugins: pluginsFor(file),
    });
    // A runner of TypeScript checks less than Babel does, so only JavaScript is held to these.
    const error = /\.[cm]?tsx?$/.test(file)
      ? undefined
      : errors?.find(({ reasonCode }) => !NOT_CERTAIN.test(reasonCode));
    return error
      ? { error: { at: error.pos, isCertain: true } }
      : { tree: block(0, lowerAll(program.body)) };
  } catch (error) {
    if (!isParseError(error)) throw error;
    return { error: { at: error.pos, isCertain: !NOT_CERTAIN.test(error.reasonCode) } };
  }
}
