/** Masking by value, for secrets that are known and may turn up in any position. */

import { isObject } from "./json.ts";
import { hiddenInVariable, MASK } from "./mask.ts";
import { isOpaque, isPlainWord, saysSecret } from "./mask_shapes.ts";

/** Anything shorter is in every text by chance, and where its masks fall would give it away. */
const LEAST_CHARS = 4;

/** One word, or a constant's name. With STAGE=production, "No deploys to production" must be read. */
function isSetting(value: string): boolean {
  return isPlainWord(value) || (/^\$?[A-Z][A-Z_]{0,19}\d?$/.test(value) && !isOpaque(value));
}

function secretsOf(name: string, value: string): string[] {
  // What follows a colon is the password of `user:password`.
  const hidden = hiddenInVariable(name, value).flatMap((
    part,
  ) => [part, part.replace(/^[^:]*:/, "")]);
  if (saysSecret(name)) return /^(true|false)$/i.test(value) ? [] : [value, ...hidden];
  return isSetting(value) ? [] : hidden;
}

/** As it stands, line by line, and quoted for JSON, for a URL or by the shell's `set -x`. */
function spellingsOf(secret: string): string[] {
  return [
    secret,
    ...secret.split(/\r?\n/),
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(secret.toWellFormed()),
    secret.replaceAll("'", "'\\''"),
  ];
}

/** Hides known secrets in every text of a JSON value. */
export type Concealer = <T>(value: T) => T;

export function concealerOf(variables: readonly (readonly [string, string])[]): Concealer {
  const spellings = variables.flatMap((variable) => secretsOf(...variable)).flatMap(spellingsOf);
  // One secret may be a part of another.
  const secrets = [...new Set(spellings)].filter((secret) => secret.trim().length >= LEAST_CHARS)
    .sort((a, b) => b.length - a.length);
  const conceal = (value: unknown): unknown => {
    if (typeof value === "string") {
      return secrets.reduce((text, secret) => text.replaceAll(secret, MASK), value);
    }
    if (Array.isArray(value)) return value.map(conceal);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, conceal(member)]));
  };
  return <T>(value: T) => secrets.length > 0 ? conceal(value) as T : value;
}
