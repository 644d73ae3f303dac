import type { Code } from "../../code/facts.ts";

/** What can be told of Python and JavaScript from a few fixed phrases, with no parser. */
export interface Phrases {
  runner: RegExp;
  /** Comments and strings, as the first and the second group. */
  prose: RegExp;
  variable: RegExp;
  /** The name that the parsed input is given. */
  input: RegExp;
  print: RegExp;
  toJson: RegExp;
  exit: RegExp;
  spawn: RegExp;
}

export const PYTHON: Phrases = {
  runner: /^(python[\d.]*|py|uv)$/,
  prose: /(#.*)|("""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?)/g,
  variable:
    /\bos\.(?:environ\.get\(|getenv\(|environ\[)\s*["'](\w+)["'](?:\s*,\s*([^)\n]*))?[)\]]/g,
  input: /\b(\w+)\s*=\s*json\.loads?\(\s*sys\.stdin(?:\.read\(\))?\s*\)(?![.[])/,
  print: /(?<![\w.])(?:print|sys\.std(?:out|err)\.write|json\.dump)\(\s*/g,
  toJson: /json\.dumps\(\s*/y,
  exit: /(?<![\w.])(?:sys\.)?exit\((\d+)\)/g,
  spawn: /\b(?:subprocess\.\w+|os\.system)\(\s*(\[[^\]\n]*\]|"[^"\n]*"|'[^'\n]*')/g,
};

export const NODE: Phrases = {
  runner: /^(node|bun|tsx|ts-node|npx)$/,
  prose:
    /(\/\/.*|\/\*[^]*?(?:\*\/|$))|("(?:[^"\\\n]|\\[^])*"?|'(?:[^'\\\n]|\\[^])*'?|`(?:[^`\\]|\\[^])*`?)/g,
  variable: /\bprocess\.env(?:\.|\[["'])(\w+)(?:["']\])?(?:\s*(?:\|\||\?\?)\s*([^\s;,)]+))?/g,
  input:
    /\b(\w+)\s*=\s*JSON\.parse\(\s*[\w.()"':]*readFileSync\(\s*(?:0|["']\/dev\/stdin["'])[^()]*\)\s*\)(?![.[])/,
  print: /\b(?:console\.(?:log|error)|process\.std(?:out|err)\.write)\(\s*/g,
  toJson: /JSON\.stringify\(\s*/y,
  exit: /\bprocess\.exit\((\d+)\)/g,
  spawn: /\b(?:exec|spawn|execFile)(?:Sync)?\(\s*((?:"[^"\n]*"|'[^'\n]*')(?:,\s*\[[^\]\n]*\])?)/g,
};

/** A script's text, with its comments and the insides of its strings blanked in `bare`. */
export interface Scanned {
  code: Code;
  bare: string;
  phrases: Phrases;
}

export function phrasesIn({ code, bare }: Scanned, phrase: RegExp) {
  return [...code.text.matchAll(phrase)].filter(({ index = 0, 0: [first] }) =>
    bare[index] === first
  )
    .map((match) => ({
      match,
      code,
      offset: match.index ?? 0,
      end: (match.index ?? 0) + match[0].length,
    }));
}
