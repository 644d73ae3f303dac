import { ancestors } from "../../host/paths.ts";
import { oneOf } from "./kinds.ts";
import { type Language, OPEN, UNKNOWN } from "./model.ts";
import type { Scan } from "./scan.ts";

const KINDS: readonly { names: string; language: Language; files: string[] }[] = [
  {
    names: "npm pnpm yarn bun npm-run-all run-[sp]",
    language: "package",
    files: ["package.json"],
  },
  { names: "deno", language: "package", files: ["deno.json", "deno.jsonc", "package.json"] },
  { names: "g?make", language: "make", files: ["makefile", "GNUmakefile"] },
  { names: "just", language: "just", files: ["justfile", ".justfile"] },
];

const RUNNERS = KINDS.map((kind) => ({ ...kind, name: oneOf(kind.names) }));

export const RUNNER_NAMES = KINDS.map(({ names }) => names).join(" ");
const RUNNER = oneOf(RUNNER_NAMES);

const FILE_OPTION = /^(-f|--(file|makefile|justfile)(=|$))/;
const WORKSPACES = /^(-w|-r|-F|-ws|(--)?workspaces?|--filter|--recursive)(=|$)/;

export function isTaskRunner(program: string): boolean {
  return RUNNER.test(program);
}

/** Follows a task runner to the files that hold its tasks. */
export function readTaskCall(
  scan: Scan,
  program: string,
  args: readonly string[],
  isSure = true,
): void {
  const runner = RUNNERS.find(({ name }) => name.test(program));
  const runsFile = /^(bun|deno)$/.test(program) &&
    args.some((one) => /\.\w+$|^(-e|eval)$/.test(one));
  if (!runner || runsFile) return;
  const { language, files } = runner;
  const { tree } = scan;
  for (const word of args) if (/^-C./.test(word)) scan.enter(word.slice(2));
  const chosen = args.flatMap((word, index) => {
    const [option] = language !== "package" && FILE_OPTION.exec(word) || [];
    return option ? word.slice(option.length) || (args[index + 1] ?? []) : [];
  });
  const tasks = args.filter((word, index) =>
    !/^-|=/.test(word) &&
    !/^(-[Cfj]|--(prefix|dir|directory|file|cwd))$/.test(args[index - 1] ?? "")
  );
  const recipes = { language, tasks, isBystander: !isSure || undefined };
  for (const { path } of chosen.flatMap((word) => scan.search(word))) {
    scan.follow({ file: path, ...recipes }, isSure);
  }
  const isWide = language === "package" && args.some((word) => WORKSPACES.test(word));
  for (const start of chosen.length > 0 ? [] : scan.folders) {
    const within = (folder: string) =>
      tree.findIn([folder], isWide ? files.map((name) => `${UNKNOWN}/${name}`) : files);
    const folders = language === "make"
      ? [start]
      : ancestors(start).filter((one) => tree.rootOf(one));
    for (const { path, name } of folders.map(within).find(({ length }) => length > 0) ?? []) {
      scan.follow({ file: path, ...recipes }, isSure, [path.slice(0, -name.length - 1)]);
    }
  }
  if (isSure && tasks.some((task) => /^(t|tests?)(:|$)/.test(task))) scan.open.add(OPEN.tests);
}
