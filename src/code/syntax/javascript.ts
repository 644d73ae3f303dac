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

/** What Babel rejects for want of a plugin, and some runtime may well take. */
const NOT_CERTAIN = /Plugin|ImportAttributes/;

function parseAs(sourceType: "module" | "script", text: string, file: string): Parsed {
  try {
    const { program, errors } = parse(text, {
      sourceType,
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

/** Code counts as faulty only if it is so both as an ES module and as CommonJS. */
export function parseJavaScript({ text, file = "" }: Pick<Code, "text" | "file">): Parsed {
  const asModule = parseAs("module", text, file);
  if (!asModule.error || file.endsWith(".mjs")) return asModule;
  const asScript = parseAs("script", text, file);
  // The reading that got further is the one that was meant.
  return asScript.error && asScript.error.at < asModule.error.at ? asModule : asScript;
}
