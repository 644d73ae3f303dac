import { parse } from "jsonc-parser";
import { attempt } from "../../host/errors.ts";
import { kept } from "../../host/kept.ts";
import { asObject, asText } from "../../text/json.ts";
import { asGlob, MARK, OPEN, UNKNOWN } from "./model.ts";
import { fitter } from "./name_parts.ts";
import type { Scan } from "./scan.ts";
import { readShell } from "./shell_text.ts";

const INSTALLS = /^(i|install|ci|add|rebuild|update|pack|publish)$/;
const LIFE_CYCLE = ["install", "prepare", "prepublish", "pack"];

/** Reads the chosen scripts of a `package.json`, or tasks of a `deno.json`. */
export function readPackage(scan: Scan, text: string): void {
  const manifest = asObject(attempt(() => parse(text)));
  const scripts = Object.entries({ ...asObject(manifest.scripts), ...asObject(manifest.tasks) });
  const words = (scan.subject.tasks ?? []).map((word) => word === "t" ? "test" : asGlob(word));
  const installs = words.length === 0 || INSTALLS.test(words[0] ?? "");
  const wanted = installs ? [...words, ...LIFE_CYCLE] : words;
  const chosen = scripts.filter(([name]) =>
    wanted.some((word) => [name, name.replace(/^(pre|post)/, "")].some(fitter(word)))
  );
  for (const [, script] of chosen) {
    scan.inline("shell", asText(script) ?? asText(asObject(script).command) ?? "");
  }
  if (words.includes("start")) scan.name("server.js");
  if (installs) scan.open.add(OPEN.build);
  else if (chosen.length === 0) scan.open.add(OPEN.packages);
}

interface Rule {
  targets: string[];
  needs: string[];
  lines: string[];
}

const ASSIGNMENT = /^(?:(?:export|override) +)?([\w.-]+)[ \t]*(?:[:?+!]|::)?=(.*)/;
const INCLUDE = /^(?:-?include|sinclude|import\??|mod\??)[ \t]+(.*)/;

/** Rewrites a recipe's variables and functions as the shell's. */
function asShell(line: string, isMake: boolean): string {
  if (!isMake) {
    return line.replace(/\{\{ *(\w+) *\}\}/g, "$${$1}").replace(/\{\{[^{}]*\}\}/g, "$${_}");
  }
  return line.replace(
    /\$\$|\$[({](MAKE|CURDIR)[)}]|\$\((\w+)\)|\$\((shell|[\w-]+) |\$[<^@*?]/g,
    (all, own, name, call) => {
      if (own) return own === "MAKE" ? "make" : "${PWD}";
      if (call) return call === "shell" ? "$(" : "$(echo ";
      return all === "$$" ? "$" : `\${${name ?? "_"}}`;
    },
  );
}

/** The rules that the words choose, with all that those need. */
function chosenRules(rules: readonly Rule[], words: readonly string[]): Set<Rule> {
  const byTarget = new Map<string, Rule[]>();
  for (const rule of rules) {
    for (const name of rule.targets) kept(byTarget, name, () => []).push(rule);
  }
  // An included file, a variable or a default can choose any of them.
  if (!words.some((word) => byTarget.has(word)) || words.some((word) => MARK.test(word))) {
    return new Set(rules);
  }
  const chosen = new Set(
    rules.filter(({ targets }) =>
      targets.some((name) => /[%$]/.test(name) || words.includes(name))
    ),
  );
  for (const { needs } of chosen) {
    if (needs.some((name) => name.includes("$"))) return new Set(rules);
    for (const name of needs) {
      byTarget.get(name)?.forEach((rule) => chosen.add(rule));
      byTarget.delete(name);
    }
  }
  return chosen;
}

/** Reads a makefile or justfile as the shell text that its chosen recipes come to. */
export function readRecipes(scan: Scan, text: string): void {
  const { language, tasks = [] } = scan.subject;
  const isMake = language === "make";
  const rules: Rule[] = [];
  const shell: string[] = [];
  let isSplit = false;
  for (const line of text.replace(/\\\r?\n/g, " ").split(/\r?\n/)) {
    const bare = line.trim();
    if (!bare || bare.startsWith("#")) continue;
    const [, name, value = ""] = ASSIGNMENT.exec(bare) ?? [];
    const included = INCLUDE.exec(bare)?.[1];
    const colon = bare.indexOf(":");
    if ((isMake ? /^\t/ : /^\s/).test(line)) (rules.at(-1)?.lines ?? shell).push(bare);
    else if (name) {
      const word = isMake ? `"${value.trim().replace(/["']/g, "")}"` : value.trim();
      shell.push(`${name.replace(/\W/g, "_")}=${word}`);
    } else if (included) {
      isSplit = true;
      for (const word of included.replace(/\$[({]\w+[)}]/g, UNKNOWN).split(/[\s"']+/)) {
        const forms = isMake ? [asGlob(word)] : [word, `${word}/mod.just`, `${word}/justfile`];
        for (const { path, isFolder } of forms.flatMap((form) => scan.search(form))) {
          if (!isFolder) scan.follow({ file: path, language }, true);
        }
      }
    } else if (colon > 0) {
      const [needs = "", ...lines] = bare.slice(colon + 1).split(";");
      const targets = bare.slice(0, colon).replace(/^@/, "").split(/\s+/);
      rules.push({ targets, needs: needs.match(/[^\s:|&]+/g) ?? [], lines });
      if (!isMake) scan.name(bare);
    } else if (/^\$[({]/.test(bare)) shell.push(`: ${bare}`);
    else scan.name(bare);
  }
  for (const { needs, lines } of chosenRules(rules, isSplit ? [] : tasks)) {
    shell.push(`: ${needs.join(" ").replace(/[#"']/g, "")}`);
    for (const line of lines) shell.push(line);
  }
  readShell(scan, shell.map((line) => asShell(line.replace(/^[\s@+-]+/, ""), isMake)).join("\n"));
}
