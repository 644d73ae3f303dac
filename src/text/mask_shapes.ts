/** What a name or a value looks like, to masking. */

import type { Hide } from "./mask_words.ts";

/** No name, host or path that a reviewer reads is longer. */
const LONGEST = 4096;

const SECRET_PART = new RegExp(
  "(?:token|secret|passw(?:or)?d|passphrase|passcode|credential|authorization|cookie|apikey|" +
    "bearer|signature|(?:^|_)(?:key|pass|pw|auth|pat|pin|sig|jwt|otp|salt|cred|header)|_pwd|^pwd_)" +
    "s?\\d*(?:_|$)",
);
/** As in `TOKEN_FILE`, `--token-limit` and `--no-auth`. */
const ABOUT_A_SECRET = new RegExp(
  "_(?:file|path|dir|helper|command|cmd|url|uri|host|port|limit|count|budget|ms|ttl|stdin|type)$|" +
    "(?:^|_)no_|(?:max|input|output|total|thinking)_tokens$|^git_config_key",
);

export function saysSecret(name: string): boolean {
  const parts = name.slice(-80).replace(/([a-z])([A-Z])/g, "$1_$2").replace(/[^a-z\d]/gi, "_")
    .toLowerCase();
  return name === "Pwd" || SECRET_PART.test(parts) && !ABOUT_A_SECRET.test(parts);
}

/** Whether a variable's value is a program or a host, however plain a word it is. */
export function namesProgramOrHost(name: string): boolean {
  return /(?:SHELL|EDITOR|VISUAL|PAGER|BROWSER|ASKPASS|COMMAND|CMD|HELPER|PRELOAD|PATH|DIR|FILE|HOST|SERVER|PROXY|_SSH|_OPTIONS|BASH_ENV|^GIT_CONFIG_KEY_\d+)$/i
    .test(name.slice(-80));
}

export function isPlainWord(text: string): boolean {
  return /^[A-Za-z][a-z]{0,19}[.,:!?]?$/.test(text);
}

/** Whether a run of characters changes between digits and cases more often than names do. */
export function isOpaque(text: string): boolean {
  if (text.length > LONGEST) return true;
  if (/[\da-f]{8}-[\da-f]{4}-|\d{10}/i.test(text)) return true;
  return text.split(/[^A-Za-z\d]/).some((part) => {
    const pieces = part.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g)?.length ?? 0;
    return part.length >= 7 && pieces >= 3 && (part.length / pieces < 3 || /\d\D+\d/.test(part));
  });
}

export function isFileOrHost(text: string): boolean {
  return text.length < LONGEST &&
    /^(?:[\w\0@./\\-]*\.[a-z][a-z\d]{0,7}|localhost|[\d.]{7,15})(?::\d+)?$/.test(text);
}

export function isScript(text: string): boolean {
  return /\.(?:[a-z]{0,2}sh|py|[cm]?[jt]s|ps1|rb|git|t?gz|zip)$/.test(text.slice(-8));
}

export function isPath(text: string): boolean {
  if (text.length > LONGEST || (text.includes("+") || text.includes("=")) && isOpaque(text)) {
    return false;
  }
  return /^(?:\0{1,4}|~|\.\.?|[A-Z]:|%\w+%|\$[A-Z_]+)?[/\\]|^(?:\.\.?|~)$|^\.[a-z]/.test(text) ||
    isFileOrHost(text) || /^[a-z\d\0_.-]+\/[\w\0./-]*$/.test(text) && !isOpaque(text);
}

/** Several words with a flag, a path or an operator among them, or that are all plain. */
export function isCommand(text: string): boolean {
  return /\s/.test(text) &&
    (/\s-|[/\\;|&<>(`$\0]|\.[a-z]/.test(text) || /^[a-z][\w-]* [a-z :_-]*$/.test(text));
}

export function isNumberOrSwitch(text: string): boolean {
  return /^(?:-?[\d.]{1,12}[a-z]{0,2}|true|false|null|yes|no|on|off)$/i.test(text);
}

const PREFIXED =
  /^((?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_](?=.{0,64}[\dA-Z])|AKIA|ASIA|AIza|eyJ).{8}/;

/** The last resort, for a key in a position that says nothing. */
export function hideKeys(text: string, hide: Hide): void {
  if (text.length < 11 || isPath(text) && !text.startsWith("eyJ")) return;
  for (const { 0: run, index = 0 } of text.matchAll(/[\w+/=.-]+/g)) {
    const prefix = PREFIXED.exec(run)?.[1];
    if (prefix) hide(index + prefix.length, index + run.length);
    else if (run.length >= 20 && !isPath(run) && isOpaque(run)) hide(index, index + run.length);
  }
}
