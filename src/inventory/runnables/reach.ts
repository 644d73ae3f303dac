import { readFile, realOrGiven, statOf } from "../../host/files.ts";
import { absolute, baseName, child, isWithin, parent } from "../../host/paths.ts";
import { asText } from "../../text/json.ts";
import { decode } from "../../client/json_file.ts";
import { analyse, type Analysis } from "../../shell/analysis.ts";
import { nameOf, SCRIPT_ENDING, SHELL } from "../../shell/launch.ts";
import type { ShellContext } from "../../shell/model.ts";
import type { Settings } from "../model.ts";
import { shellContextOf } from "../shell_context.ts";
import { commandOf, type Item } from "./item.ts";

/** A file that an item would run, directly or through other scripts. */
export interface Script {
  path: string;
  /** It is a link to a place that is out of bounds, so it was not opened. */
  leadsOutside: boolean;
  isMissing: boolean;
  /** It is surely started or sourced, as against merely nameable. */
  isStarted: boolean;
  runsDownload: boolean;
}

export interface Reach {
  scripts: Script[];
  runsDownload: boolean;
  /** The command is malformed or too long to parse, or reaches more files than are followed. */
  isIncomplete: boolean;
  /** The names of what it starts, without any argument. */
  programs: string[];
  /** Why it runs code that no list of files can pin. Empty when the list is all there is. */
  open: string[];
}

const MAX_SCRIPTS = 500;

/** Programs that take their commands from a file in the working folder. */
const TASK_FILES: ReadonlyMap<string, string> = new Map([
  ...["npm", "pnpm", "yarn"].map((name) => [name, "package.json"] as const),
  ["make", "Makefile"],
  ["just", "justfile"],
]);

/** For text that is not parsed as shell, such as a Python script that calls one. */
const PIPED_DOWNLOAD = /\b(?:curl|wget)\b[^|\n]{0,500}\|\s{0,9}(?:sudo )?(?:ba|da|z)?sh\b/;

/**
 * What follows the folder in `"$(dirname "$0")/lib/x.sh"`, which is nearly always the script's
 * own.
 */
function literalTail(text: string): string | undefined {
  const ending = text.slice(-256).replace(/["']/g, "");
  return /[\w./-]+$/.exec(ending)?.[0].replace(/^\w*\//, "");
}

/** The files that a command names. `beside` is the folder of the script that holds the command. */
function filesNamed({ starts, calls, context: { host } }: Analysis, beside?: string): string[] {
  const required = starts.flatMap(({ targets, script }) =>
    targets.filter(({ role }) => !script || role === "script").flatMap(({ path }) => path ?? [])
  );
  const possible = calls.flatMap(({ words, folder }) =>
    words.flatMap((word, index) => {
      const taskFile = index === 0 && TASK_FILES.get(nameOf(word));
      if (taskFile && folder) return child(folder, taskFile);
      if (!SCRIPT_ENDING.test(nameOf(word))) return [];
      if (word.value && folder) return absolute(host.platform, folder, word.value);
      const tail = literalTail(word.text);
      return beside && tail ? absolute(host.platform, beside, tail) : [];
    })
  );
  return [
    ...required.map((path) => absolute(host.platform, "/", path)),
    ...possible.filter((path) => statOf(host, path)?.isFile),
  ];
}

function isShellScript(path: string, text: string): boolean {
  if (!text.startsWith("#!")) return /\.(ba|z)?sh$/.test(path) || !SCRIPT_ENDING.test(path);
  return text.slice(2, 256).split("\n", 1).join().split(/\s+/).some((word) =>
    SHELL.test(baseName(word))
  );
}

/**
 * Returns a function that follows an item to the scripts it reaches. With `bounds`, no file outside
 * that folder is opened or named.
 */
export function reachFinder(settings: Settings, bounds?: string): (item: Item) => Reach {
  const { host } = settings.session;
  const isInside = (path: string) => !bounds || isWithin(host.platform, bounds, path);
  const opened = new Map<string, Script & { next: string[] }>();

  const open = (path: string, context: ShellContext) => {
    const leadsOutside = !isInside(realOrGiven(host, path));
    const content = leadsOutside ? undefined : readFile(host, path);
    const isText = content?.state === "read" && !content.bytes.subarray(0, 256).includes(0);
    const text = isText ? decode(content.bytes) : "";
    const analysis = isShellScript(path, text) ? analyse({ command: text }, context) : undefined;
    const runsDownload = analysis?.runsDownload ?? PIPED_DOWNLOAD.test(text);
    // What a script calls by its absolute path is mostly the system's own programs.
    const next = (analysis ? filesNamed(analysis, parent(path)) : [])
      .filter((file) => !/^\/(usr|s?bin|etc|dev)\//.test(file) || (bounds && isInside(file)));
    const isMissing = content?.state === "absent";
    return { path, leadsOutside, isMissing, isStarted: true, runsDownload, next };
  };

  return ({ action, set }) => {
    const handler = commandOf(action);
    if (!handler) {
      return { scripts: [], programs: [], open: [], runsDownload: false, isIncomplete: false };
    }
    const context = shellContextOf(settings, set);
    const analysis = analyse(handler, context);
    const queue = new Set(analysis ? filesNamed(analysis).filter(isInside) : []);
    const scripts: Script[] = [];
    for (const path of queue) {
      if (scripts.length === MAX_SCRIPTS) break;
      const key = `${set?.root} ${path}`;
      const script = opened.get(key) ?? open(path, context);
      opened.set(key, script);
      scripts.push(script);
      for (const next of script.next.filter(isInside)) queue.add(next);
    }
    return {
      scripts,
      open: [],
      runsDownload: analysis?.runsDownload ?? PIPED_DOWNLOAD.test(asText(handler.command) ?? ""),
      isIncomplete: !analysis || queue.size > MAX_SCRIPTS,
      programs: [
        ...new Set(analysis?.starts.map(({ script, program }) => nameOf(script ?? program))),
      ],
    };
  };
}
