import { once } from "../../host/cached.ts";
import { isMissing, readFile, realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { absolute, ancestors, child, parent } from "../../host/paths.ts";
import { asObject, isObject } from "../../text/json.ts";
import { parseJson } from "../../text/json_text.ts";
import { valueOf } from "../../client/json_file.ts";
import {
  type Code,
  type FieldRead,
  type Guard,
  HOLE,
  INPUT,
  type Route,
} from "../../code/facts.ts";
import { distinct } from "./forks.ts";
import { startFromCode } from "./from_code.ts";
import { literalAt } from "./literals.ts";
import type { Invocation } from "./model.ts";
import { noteFieldNames } from "./origins.ts";
import { NODE, phrasesIn, PYTHON, type Scanned } from "./phrases.ts";
import { type Position, setStatus, type Trace, write } from "./state.ts";

const BRANCHES =
  /\b(if(?! __name__)|try|while|for|switch|match|return|assert|raise|throw|or|and)\b|\?|&&|\|\|/;

const FUNCTIONS = /\bdef (?!main)|\bfunction\b|=>/;

/** An exit whose status is not written out in the call. */
const COMPUTED_EXIT = /\bexit\((?!\d*\)|main\(\))|\b_exit\(|\bexitCode\b/;

function fieldsIn(text: Scanned): Omit<FieldRead, "guards">[] {
  const name = phrasesIn(text, new RegExp(text.phrases.input, "g"))[0]?.match[1];
  if (!name) return [];
  // Only a name that is given one value, and is no parameter, is sure to be the input.
  const bindings = new RegExp(
    `\\b${name}\\s*=(?!=)|\\b(def|function|for|lambda|as)\\b[^\\n:{]{0,200}\\b${name}\\b`,
    "g",
  );
  if (text.bare.match(bindings)?.length !== 1) return [];
  const key = text.phrases === PYTHON
    ? String.raw`\.get\(["'](\w+)["'](?:,\s*(?:\{\}|""|''))?\)|\[["'](\w+)["']\]`
    : String.raw`\??\.(\w+)\b(?!\()|\[["'](\w+)["']\]`;
  return phrasesIn(text, new RegExp(`(?<![\\w.])${name}(?:${key})+`, "g"))
    .filter(({ end }) => !/^\s*=[^=]/.test(text.bare.slice(end, end + 4)))
    .map(({ match, code, offset }) => ({
      code,
      offset,
      paths: [Array.from(match[0].matchAll(new RegExp(key, "g")), ([, a, b]) => a ?? b ?? "")],
    }));
}

/** The literal that a call prints: written in it, or given to a name in the statement before. */
function printedAt({ code: { text }, bare, phrases }: Scanned, offset: number, start: number) {
  phrases.toJson.lastIndex = start;
  const isWrapped = phrases.toJson.test(text);
  const isJson = isWrapped || text.startsWith("json.dump", offset);
  const from = isWrapped ? phrases.toJson.lastIndex : start;
  const name = isJson && /^\w+(?=[,)])/.exec(text.slice(from, from + 80))?.[0];
  const given = name ? bare.lastIndexOf(`${name} = {`, offset) : -1;
  const literal = literalAt(text, name && given >= 0 ? given + name.length + 3 : from);
  if (!literal) return undefined;
  const isWhole = name
    ? /^[\s;]*$/.test(bare.slice(literal.end, offset)) && literal.end <= offset
    : (isJson ? /^\s*[,)]/ : /^\s*(,\s*)?(\)|\w+=)/).test(
      bare.slice(literal.end, literal.end + 80),
    );
  if (isJson) return isWhole && isObject(literal.value) ? JSON.stringify(literal.value) : undefined;
  if (typeof literal.value !== "string") return undefined;
  if (isWhole) return literal.value;
  // What follows may be filled into it, as with `%`. Of JSON, nothing is sure then.
  return literal.value.includes("{") ? undefined : literal.value + HOLE;
}

/** Where the call ends whose arguments start at `start`. */
function endOfCall(bare: string, start: number): number {
  let end = start;
  for (let depth = 1; depth > 0 && end < bare.length; end++) {
    depth += Number(bare[end] === "(") - Number(bare[end] === ")");
  }
  return end;
}

/** Each run of prints, with the exit that stands right after it. */
function routesIn(text: Scanned, guards: readonly Guard[], isStraight: boolean): Route[] {
  const { code, bare, phrases } = text;
  const indent = (offset: number) =>
    /^[ \t]*/.exec(bare.slice(bare.lastIndexOf("\n", offset) + 1))?.[0];
  const routes: (Route & { offset: number; end: number })[] = [];
  const calls = [...phrasesIn(text, phrases.print), ...phrasesIn(text, phrases.exit)]
    .sort((a, b) => a.offset - b.offset).slice(0, LIMITS.scriptRoutes);
  for (const { match, offset, end: start } of calls) {
    const last = routes.at(-1);
    const follows = last && !last.exit && (isStraight ||
      (/^[\s;]*$/.test(bare.slice(last.end, offset)) && indent(last.offset) === indent(offset)));
    const route = follows ? last : { prints: [], isOpaque: !isStraight, offset, end: start };
    if (!follows) routes.push(route);
    const spot = { code, offset, guards };
    if (match[1]) {
      Object.assign(route, { status: Number(match[1]), exit: spot });
      continue;
    }
    route.end = endOfCall(bare, start);
    const call = bare.slice(offset, route.end);
    const stream = /stderr|^console\.error/.test(call) ? "stderr" : "stdout";
    const isElsewhere = stream === "stdout" && /file\s*=|^json\.dump\(/.test(call) &&
      !call.includes("stdout");
    const printed = isElsewhere ? undefined : printedAt(text, offset, start);
    const lineEnd = /^(print|console)/.test(call) && !/\bend\s*=/.test(call) ? "\n" : "";
    if (printed === undefined) route.isOpaque = true;
    else route.prints = [...route.prints, { ...spot, stream, text: printed + lineEnd }];
  }
  if (!isStraight) return [...routes, { prints: [], isOpaque: true }];
  return [{ status: 0, prints: [], isOpaque: false, ...routes[0] }];
}

function isModuleFolder(host: Host, file: string): boolean {
  for (const folder of ancestors(parent(realOrGiven(host, file)))) {
    const content = readFile(host, child(folder, "package.json"));
    if (content.state === "absent") continue;
    return content.state === "read" &&
      asObject(valueOf(parseJson(new TextDecoder().decode(content.bytes)))).type === "module";
  }
  return false;
}

/** What Node needs of the files around a script: the module type, and what it loads at the top. */
function readModules({ conduct, context: { host } }: Trace, text: Scanned, step: Invocation): void {
  const { code, code: { file } } = text;
  if (!file || !/\.[cm]?js$/.test(file)) return;
  const [use] = phrasesIn(
    text,
    /^(?:(?:const|let|var) [^=\n]{1,200}= *require\(|require\(|module\.exports\b)/gm,
  );
  const isOwn = /createRequire|\brequire\s*=|function require|typeof (require|module)/.test(
    text.bare,
  );
  const isModule = () =>
    file.endsWith(".mjs") || (file.endsWith(".js") && isModuleFolder(host, file));
  if (use && !isOwn && isModule()) {
    conduct.flaws.push({ kind: "commonjs", code, offset: use.offset });
  }
  const loads =
    /^(?:(?:(?:const|let|var) [^=\n]{1,200}= *)?require\(|import (?:[^'"\n]{1,200} from )?)["'](\.\.?\/[^"'\n?#]+)["']/gm;
  for (const { match, offset, end } of phrasesIn(text, loads)) {
    if (
      /\b(try|if)\b/.test(text.bare.slice(offset, end)) ||
      /\btry\b/.test(text.bare.slice(0, offset))
    ) break;
    const path = absolute(host.platform, parent(realOrGiven(host, file)), match[1] ?? "");
    const isThere = ["", ".js", ".json", ".node", ".ts"].some((end) =>
      !isMissing(host, path + end)
    );
    if (!isThere) {
      conduct.invocations.push({ ...step, code, offset, name: "", file: path, isInCommand: false });
    }
  }
}

/** Notes what is certain of a Python or Node script. Says whether it is one. */
export function readForeign(
  trace: Trace,
  code: Code,
  runner: string,
  step: Invocation,
  position: Position,
) {
  const { conduct, context: { host }, shell } = trace;
  const phrases = [PYTHON, NODE].find((one) => one.runner.test(runner));
  if (!phrases) return false;
  const blank = (part: string) => part.replace(/[^\n]/g, " ");
  const bare = once(
    host,
    `bare ${runner} ${code.text}`,
    () =>
      code.text.replace(
        phrases.prose,
        (all, comment) => comment ? blank(all) : `"${blank(all.slice(2))}"`.slice(0, all.length),
      ),
  );
  const text = { code, bare, phrases };
  const isStraight = ![BRANCHES, FUNCTIONS, COMPUTED_EXIT].some((phrase) => phrase.test(bare));
  // What one script prints for several events or clients cannot be told apart.
  const isShared = /hook_event_name|\bargv\b|argparse|cursor|copilot|codex|gemini/i.test(code.text);
  const guards: readonly Guard[] = isStraight
    ? shell.guards
    : [...shell.guards, { topics: isShared ? ["event"] : [], isEnclosing: true, isMatch: false }];
  conduct.codes.push(code);
  conduct.gaps.push({ code, offset: 0, cause: "unread" });
  conduct.readsInput ||= /stdin|readFileSync\(\s*0/.test(code.text);
  conduct.knowsItsPlace ||=
    /__(file__|dirname|filename)|import\.meta|CLAUDE_PLUGIN|["']\.\.?\/|^\s*from \./m.test(
      code.text,
    );
  noteFieldNames(trace, code.text, { code, offset: 0 });
  for (const { match: [, name = "", fallback], offset, end } of phrasesIn(text, phrases.variable)) {
    if (/^\s*=[^=]/.test(bare.slice(end, end + 4))) conduct.assigned.add(name);
    const hasOther = /^(?!["'`]+$|["']\{\}["']|None)./.test(fallback ?? "") ||
      /^ or [^"]/.test(bare.slice(end, end + 5));
    conduct.variables.push({ code, offset, name, care: hasOther ? "default" : "empty-default" });
  }
  if (position.stdin.trim() === INPUT) {
    conduct.fields.push(...fieldsIn(text).map((read) => ({ ...read, guards })));
  }
  if (runner === "node") readModules(trace, text, step);
  for (const { match, offset } of phrasesIn(text, phrases.spawn)) {
    const command = match[1]?.match(/[^\s"',[\]]+/g) ?? [];
    if (!/^[\w-]+$/.test(command[0] ?? "")) continue;
    const hasOwnVariables = /\benv\s*[=:]|\bcwd\b|environ\[/.test(bare);
    const own = { hasOwnVariables, hasOwnPath: code.text.includes("PATH") };
    startFromCode(trace, step, {
      code,
      offset,
      guards,
      command: command.map((word, index) => index > 0 && /[./]/.test(word) ? HOLE : word),
      ...own,
    }, position);
  }
  const loadsOthers = /["']\.\.?\//.test(code.text) || (phrases === PYTHON &&
    /^(from|import) (?!(json|sys|os|re|time|datetime|pathlib|subprocess)\b)/m.test(bare));
  // A module may end the process.
  conduct.hasOtherRoutes ||= loadsOthers;
  const runsOthers = loadsOthers ||
    /subprocess\.|from subprocess|child_process|\bos\.(system|exec)/.test(code.text);
  const before = shell.routes;
  const after = routesIn(text, guards, isStraight).flatMap(({ prints, isOpaque, status, exit }) => {
    shell.routes = before;
    for (const print of prints) write(trace, position[print.stream], print, print.text);
    if (isOpaque || runsOthers) write(trace, position.stdout, step);
    setStatus(trace, status, exit);
    return shell.routes;
  });
  shell.routes = distinct(trace, after);
  return true;
}
