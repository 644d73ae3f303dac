import { isObject } from "./json.ts";

const MASK = "***";

const SECRET_WORD = String.raw`(?:token|secret|passw(?:or)?d|passphrase|pwd|credentials?|` +
  String.raw`authorization|cookie|[_-]key|apikey|\bkey|[_-]pass|\bpass|[_-]auth|\bauth|_pat)`;

// A value stops at `$` and at a backtick, so that masking never hides a substitution.
const VALUE = '(?:"[^"$`]+(?=")|\'[^\'$`]+(?=\')|\\\\?"?[^\\s"\'$`;|&<>()\\\\]+)';

/** Each rule's first group is kept, and the rest of its match is masked. */
const RULES: readonly RegExp[] = [
  /((?:^|\s)(?:-H|--header)[ =]?["'][\w-]{1,64}: *(?:Bearer |Basic )?)[^"'$`]+(?=["'])/g,
  /(\b(?:Bearer|Basic) +)[\w.~+/=-]{6,}/g,
  new RegExp(`(${SECRET_WORD}s?\\\\?["']?(?:=|: ?))(?!Bearer |Basic )${VALUE}`, "gi"),
  new RegExp(`((?:^|\\s)--?[\\w-]{0,32}${SECRET_WORD} +)(?!-)${VALUE}`, "gi"),
  /((?:^|\s)(?:-u|--user)[ =]["']?[^\s:"']{1,128}:)[^\s"'$`;|&]+/g,
  /(:\/\/)[^\s/@"'$`]{1,512}(?=@)/g,
  /([?&](?:sig|signature|code)=)[^\s&"'$`;|]+/gi,
  /(hooks\.slack\.com\/\w+\/|\/api\/webhooks\/)[\w/-]+/g,
  /(\b(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf)[-_])(?=[\w-]{0,64}[\dA-Z])[\w-]{8,}/g,
  /(\b(?:AKIA|ASIA|AIza|eyJ))[\w.-]{12,}/g,
];

/** A long run of letters and digits with no word breaks is a key, not a name. */
function maskRandomRun(run: string): string {
  const isRandom = run.split(/[-_]/).some((part) =>
    part.length >= 20 && /\d.*\d/.test(part) && /[a-z]/i.test(part)
  );
  return isRandom ? MASK : run;
}

/** Hides the token-like values in a command, URL or prompt. */
export function maskText(text: string): string {
  const masked = RULES.reduce(
    (current, rule) =>
      current.replace(rule, (match, kept: string) => {
        const quote = /^\\?["']/.exec(match.slice(kept.length))?.[0] ?? "";
        // What looks like an opening quote may be a closing one, so operators stay in sight.
        return kept + quote + match.slice(kept.length + quote.length).replace(/[^;|&\n]+/g, MASK);
      }),
    text,
  );
  return masked.replace(/[\w+-]{20,}/g, maskRandomRun);
}

const SECRET_NAME = new RegExp(`${SECRET_WORD}s?$`, "i");

/** Masks an argument in the light of the one before it, as in `--token`, `abc`. */
function maskArgument(argument: string, previous: unknown): string {
  if (typeof previous !== "string" || !previous.startsWith("-")) return maskText(argument);
  if (SECRET_NAME.test(previous)) return MASK;
  return /^(-H|--header|-u|--user)$/.test(previous)
    ? argument.replace(/:.*/s, `:${MASK}`)
    : maskText(argument);
}

/** A copy of a JSON value with token-like text, and the values of headers and `env`, masked. */
export function maskValue(value: unknown, name = ""): unknown {
  if (Array.isArray(value)) {
    return value.map((item, index) =>
      typeof item === "string" && !SECRET_NAME.test(name)
        ? maskArgument(item, value[index - 1])
        : maskValue(item, name)
    );
  }
  const holdsSecrets = name === "headers" || name === "env";
  if (isObject(value)) {
    return Object.fromEntries(
      Object.entries(value).map((
        [key, member],
      ) => [maskText(key), holdsSecrets ? MASK : maskValue(member, key)]),
    );
  }
  if (typeof value !== "string") return value;
  return holdsSecrets || SECRET_NAME.test(name) ? MASK : maskText(value);
}

/** The value of an `env` entry: a command, path, URL or host stays readable, and the rest is masked. */
export function maskVariable(name: string, value: string): string {
  return !SECRET_NAME.test(name) && /[\s/$`]|^\d+$/.test(value) ? maskText(value) : MASK;
}

/** A command whose output is a credential: programs and paths stay, and literal operands go. */
export function maskHelper(command: string): string {
  return maskText(command).replace(/\b(echo|printf) [^;|&$`\n]+/g, `$1 ${MASK}`);
}
