import { isMissing } from "../../host/files.ts";
import { kept } from "../../host/kept.ts";
import { LIMITS } from "../../host/limits.ts";
import { isWithin } from "../../host/paths.ts";
import { asText, type JsonObject } from "../../text/json.ts";
import { argsOf } from "../../client/handlers.ts";
import { shellOf } from "../../client/hook_shell.ts";
import { analyseAsWritten } from "../analysis.ts";
import { nameOf } from "../launch.ts";
import type { ShellContext } from "../model.ts";
import { parseArguments } from "../parse.ts";
import { readCall } from "./calls.ts";
import { readCode } from "./code_text.ts";
import { languageOf } from "./kinds.ts";
import { OPEN, type Reach, type Script, type Source, UNKNOWN } from "./model.ts";
import { type Edge, Scan } from "./scan.ts";
import { PIPED_DOWNLOAD, ScriptTexts } from "./script_files.ts";
import { readShell } from "./shell_text.ts";
import { readPackage, readRecipes } from "./task_files.ts";
import { Tree } from "./tree.ts";

export interface Surroundings {
  /** Its variables include those that the settings set. */
  context: ShellContext;
  home: string;
  /** No file outside this folder is opened or named. */
  bounds?: string;
}

interface Scanned extends Pick<Scan, "edges" | "open" | "strangers" | "functions"> {
  isCut: boolean;
}

/** Only an audit asks about downloads, and the answer takes a pass of its own over the script. */
class FoundScript implements Script {
  /** Set once the script is known to be code. */
  texts?: ScriptTexts;

  constructor(
    readonly path: string,
    readonly leadsOutside: boolean,
    readonly isMissing: boolean,
    readonly isStarted: boolean,
  ) {}

  get runsDownload(): boolean {
    return this.texts?.runsDownload(this.path) ?? false;
  }
}

/** Follows commands to the files that they reach. What it learns of a file serves them all. */
export class ReachFinder {
  readonly #context: ShellContext;
  readonly #tree: Tree;
  readonly #texts: ScriptTexts;
  readonly #scans = new Map<string, Scanned>();
  readonly #scansByEdge = new Map<Edge, Scanned>();

  constructor({ context, home, bounds }: Surroundings) {
    const { host, cwd, variables } = context;
    const roots = [variables.get("CLAUDE_PLUGIN_ROOT") ?? [], cwd].flat()
      .filter((root) => !isWithin(host.platform, root, home));
    this.#context = context;
    this.#tree = new Tree(host, bounds ? [bounds] : roots, home, bounds);
    this.#texts = new ScriptTexts(context, this.#tree);
  }

  ofHandler(handler: JsonObject): Reach {
    const context = this.#context;
    const command = asText(handler.command) ?? "";
    const args = argsOf(handler);
    const analysis = analyseAsWritten(handler, context);
    const scanned = this.#scan({ folder: context.cwd, text: command }, (scan) => {
      if (args) {
        const { words = [] } = parseArguments([command, ...args], context).calls[0] ?? {};
        readCall(
          scan,
          words.map(({ value, text }) => [value ?? text.replace(/\$\{.*\}/, UNKNOWN)]),
        );
        return;
      }
      // What PowerShell gets for want of Git Bash is read both ways.
      if (handler.shell !== "powershell") readShell(scan, command);
      if (shellOf(handler, context) === "powershell") readCode(scan, "other", command);
    });
    const programs = analysis?.starts.map(({ script, program }) => nameOf(script ?? program));
    const { isIncomplete, ...gathered } = this.#gather(scanned);
    return {
      ...gathered,
      isIncomplete: isIncomplete || command.length > LIMITS.commandChars,
      runsDownload: analysis?.runsDownload ?? PIPED_DOWNLOAD.test(command),
      programs: [...new Set(programs)],
    };
  }

  /** For a variable's value, which may name files or folders, or be a command. */
  ofValue(value: string): Reach {
    const source = { folder: this.#context.cwd, text: value, isValue: true };
    const scanned = this.#scan(source, (scan) => {
      readShell(scan, value);
      const isCommand = scan.edges.some(({ source }) =>
        source.file && !isMissing(this.#context.host, source.file)
      );
      if (!isCommand) scan.open.delete(OPEN.tool);
      // A value such as "${TOKEN}" only looks like a program that is named at run time.
      if (
        !scan.edges.some(({ source: { file, text } }) =>
          text !== undefined || (file && scan.isCode(file))
        )
      ) scan.open.delete(OPEN.named);
      scan.strangers.clear();
      for (const { path, isFolder } of scan.find(value)) {
        if (!isFolder) scan.follow({ file: path }, false);
      }
      scan.name(value);
      scan.searchPath(value);
    });
    // Most values are no command, so a file that is not there was never meant.
    const edges = scanned.edges.filter(({ source: { file } }) =>
      !file || !isMissing(this.#context.host, file)
    );
    return {
      ...this.#gather({ ...scanned, edges }),
      runsDownload: PIPED_DOWNLOAD.test(value),
      programs: [],
    };
  }

  #scan(source: Source, read: (scan: Scan) => void): Scanned {
    const cuts = this.#tree.cuts;
    const scan = new Scan(source, this.#context, this.#tree);
    read(scan);
    const { open, strangers, functions, written } = scan;
    const edges = scan.edges.filter(({ source, isFollowed }) =>
      isFollowed || !written.has(source.file ?? "")
    );
    // Where text becomes code, as in `cat steps | sh`, any file that is read may be that text.
    if (open.has(OPEN.made)) { for (const edge of edges) edge.isFollowed = true; }
    return { edges, open, strangers, functions, isCut: cuts !== this.#tree.cuts };
  }

  #follow(source: Source): Scanned {
    const { file = "" } = source;
    const { text, isCut } = source.text === undefined
      ? this.#texts.read(file)
      : { text: source.text, isCut: false };
    const language = source.language ?? languageOf(file, text);
    const { folder, tasks, isImported, depth, isBystander } = source;
    const key = JSON.stringify([
      file,
      language,
      folder,
      tasks,
      isImported,
      depth,
      isBystander,
      source.text,
    ]);
    return kept(this.#scans, key, () =>
      this.#scan(source, (scan) => {
        if (isCut) this.#tree.cuts++;
        if (language === "shell") readShell(scan, text);
        else if (language === "package") readPackage(scan, text);
        else if (language === "make" || language === "just") readRecipes(scan, text);
        else if (text || language !== "other") readCode(scan, language, text);
      }));
  }

  #script(path: string, isStarted: boolean): FoundScript {
    const leadsOutside = this.#tree.leadsOutside(path);
    const isAbsent = !leadsOutside && isMissing(this.#context.host, path);
    return new FoundScript(path, leadsOutside, isAbsent, isStarted);
  }

  /** Goes first along what is surely started, then along everything. */
  #gather(first: Scanned): Pick<Reach, "scripts" | "open" | "isIncomplete"> {
    const scripts = new Map<string, FoundScript>();
    const reached = new Set([first]);
    let isIncomplete = false;
    for (const isStarted of [true, false]) {
      for (const { edges } of reached) {
        for (const edge of edges) {
          if (isStarted && !edge.isStarted) continue;
          if (Math.max(scripts.size, reached.size) >= LIMITS.reachFiles) {
            isIncomplete = true;
            break;
          }
          const { file, text } = edge.source;
          if (file && text === undefined) {
            const script = kept(scripts, file, () => this.#script(file, isStarted));
            if (edge.isFollowed) script.texts = this.#texts;
            if (script.leadsOutside || script.isMissing) continue;
          }
          if (edge.isFollowed) {
            reached.add(kept(this.#scansByEdge, edge, () => this.#follow(edge.source)));
          }
        }
      }
    }
    const all = [...reached];
    const open = new Set(all.flatMap((one) => [...one.open]));
    const functions = new Set(all.flatMap((one) => [...one.functions]));
    if (all.some(({ strangers }) => [...strangers].some((name) => !functions.has(name)))) {
      open.add(OPEN.tool);
    }
    if ([...scripts.values()].some(({ leadsOutside }) => leadsOutside)) open.add(OPEN.outside);
    return {
      scripts: [...scripts.values()].filter(({ isMissing, isStarted }) => isStarted || !isMissing),
      open: [...open].sort(),
      isIncomplete: isIncomplete || all.some(({ isCut }) => isCut),
    };
  }
}
