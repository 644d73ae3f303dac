/** The files that shell code opens or asks about. */

import { isAbsolute } from "../../host/paths.ts";
import { type FileUse, type Guarded, HOLE, isKnown, STDIN_FILE } from "../../code/facts.ts";
import { hasClientsStdin, type Position, type Trace } from "./state.ts";

/** A program that reads the files that it is given, or else stdin. */
interface Filter {
  name: RegExp;
  /** Options that take the next word as their value. */
  valued?: RegExp;
  /** Its first operand is a pattern or a program, unless one of these options gives that. */
  givesProgram?: RegExp;
}

const FILTERS: readonly Filter[] = [
  { name: /^(cat|wc|uniq|base64|md5(sum)?|sha\d*sum)$/, valued: /^-a$/ },
  { name: /^(head|tail|cut|sort)$/, valued: /^-[ncdfkt]$/ },
  { name: /^([ef]?grep|rg)$/, valued: /^-[efmABC]$/, givesProgram: /^-[a-zA-Z]*[ef]$/ },
  { name: /^(sed|[gm]?awk)$/, valued: /^-[efvF]$/, givesProgram: /^-[ef]$/ },
  { name: /^[jy]q$/, valued: /^-f$/, givesProgram: /^-f$/ },
];

export function noteFile(trace: Trace, spot: Guarded, path: string, use: FileUse["use"]): void {
  if (/^(\ue000*|-|\/dev\/(null|stdout|stderr))$/.test(path)) return;
  const isRelative = isKnown(path.charAt(0)) && !isAbsolute(trace.context.host.platform, path);
  trace.conduct.files.push({ ...spot, path, use, isAdrift: isRelative && trace.shell.isAdrift });
}

/** Notes that stdin is opened by its name, which Linux cannot do with the client's socket. */
export function openStdin({ conduct, context }: Trace, spot: Guarded, position: Position): void {
  if (context.host.platform !== "linux" || !hasClientsStdin(position)) return;
  conduct.flaws.push({ ...spot, kind: "stdin-by-name" });
}

function operandsOf({ valued, givesProgram }: Filter, args: readonly string[]): string[] {
  const operands: string[] = [];
  for (let index = 0, arg; (arg = args[index]) !== undefined; index++) {
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(arg)) index += 2;
    else if (valued?.test(arg) || givesProgram?.test(arg)) index++;
    else if (!/^-./.test(arg)) operands.push(arg);
  }
  return operands.slice(givesProgram && !args.some((arg) => givesProgram.test(arg)) ? 1 : 0);
}

/** Notes the files that an everyday program opens. Says whether it reads stdin. */
export function noteOperands(
  trace: Trace,
  spot: Guarded,
  program: string,
  args: readonly string[],
  position: Position,
): boolean {
  if (program === "tee" || program === "touch") {
    for (const arg of args) if (!arg.startsWith("-")) noteFile(trace, spot, arg, "write");
  }
  const filter = FILTERS.find(({ name }) => name.test(program));
  if (!filter) return /^(tee|tr|xargs|dd)$/.test(program) || args.includes("@-");
  const files = operandsOf(filter, args);
  const programFile = filter.givesProgram &&
    args.find((_, index) => /^-[a-zA-Z]*f$/.test(args[index - 1] ?? ""));
  if (programFile) noteFile(trace, spot, programFile, "read");
  for (const file of files) noteFile(trace, spot, file, "read");
  if (program === "jq" && args.some((arg) => /^-[a-zA-Z]*n|^--null-input$/.test(arg))) return false;
  const isByName = files.some((file) => STDIN_FILE.test(file));
  // A word that is not known may be an option.
  const isDirect = files.every((file) => file === HOLE) || files.includes("-");
  // Awk knows the name itself.
  if (isByName && !program.endsWith("awk")) openStdin(trace, spot, position);
  if (isDirect && position.isFallback && hasClientsStdin(position)) {
    trace.conduct.flaws = trace.conduct.flaws.filter(({ kind }) => kind !== "stdin-by-name");
  }
  return isByName || isDirect;
}
