/** The files that shell code opens or asks about. */

import { isAbsolute } from "../../host/paths.ts";
import { type FileUse, type Guarded, HOLE, isKnown } from "../../code/facts.ts";
import type { Trace } from "./state.ts";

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
): boolean {
  if (program === "tee" || program === "touch") {
    for (const arg of args) if (!arg.startsWith("-")) noteFile(trace, spot, arg, "write");
  }
  const filter = FILTERS.find(({ name }) => name.test(program));
  if (!filter) return /^(tee|tr|xargs|dd)$/.test(program) || args.includes("@-");
  const files = operandsOf(filter, args);
  for (const file of files) noteFile(trace, spot, file, "read");
  if (program === "jq" && args.some((arg) => /^-[a-zA-Z]*n|^--null-input$/.test(arg))) return false;
  // A word that is not known may be an option.
  return files.every((file) => file === HOLE) ||
    files.some((file) => file === "-" || file === "/dev/stdin");
}
