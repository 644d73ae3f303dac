import type { Facts, Guarded, Route } from "../../code/facts.ts";
import type { Launch } from "../launch.ts";
import type { ShellContext, Word } from "../model.ts";
import type { Target } from "../targets.ts";

/** One start of a program, or one file that is sourced. */
export interface Invocation extends Guarded, Launch {
  /** The program as it is looked up, or "" when that is not known. */
  name: string;
  /** The program, then any script. Empty behind a wrapper whose options are not understood. */
  targets: Target[];
  /** The script that it runs or loads. */
  file?: string;
  /** Undefined once the code may have changed where programs are found. */
  searchPath?: string;
  folder?: string;
  /** It stands in the hook's own text, not in a script. */
  isInCommand: boolean;
  /** No test decides whether it runs, and nothing makes up for its failure. */
  isRequired: boolean;
  /** Something else is done when it fails. */
  isCaught: boolean;
  /** It is what is done when something else fails. */
  isFallback: boolean;
  /** It is given variables of its own. */
  hasOwnVariables: boolean;
  /** Its code was `followed`, or it is a `utility` that does just what its arguments say. */
  insight?: "followed" | "utility";
}

/** What a command does, with the scripts that it starts and sources. */
export interface Conduct extends Facts {
  context: ShellContext;
  invocations: Invocation[];
  routes: readonly Route[];
  /** The words of each simple command in the hook's own text, built-ins too. */
  calls: (readonly Word[])[];
  /** One program and its arguments, with no operator, redirection or assignment. */
  isSimple: boolean;
  usesShell: boolean;
  /** Some of it runs under `set -e`. */
  stopsOnError?: boolean;
}

/** The files that the hook's own text starts. */
export function commandTargets(conduct: Conduct | undefined): Target[] {
  return conduct?.invocations.flatMap((one) => one.isInCommand ? one.targets : []) ?? [];
}

/** Whether the shell would cut this word apart, at a space in one of its unquoted variables. */
export function isSplit({ unquoted }: Word): boolean {
  return !!unquoted?.some(({ value }) => /\s/.test(value));
}
