import type { Place } from "../../text/document.ts";
import type { Launch } from "../launch.ts";

/** Stands in a text for a part that is only known at run time. */
export const HOLE = "\ue000";

/** Stands in a text for the JSON that the client writes to the hook's stdin. */
export const INPUT = "\ue001";

export function isKnown(text: string): boolean {
  return !text.includes(HOLE) && !text.includes(INPUT);
}

/** A command's own text, or a script's. */
export interface Code {
  text: string;
  file?: string;
  /** Undefined for the command itself, whose place is the hook's. */
  placeAt(offset: number): Place | undefined;
}

/** Somewhere in a piece of code. */
export interface Spot {
  code: Code;
  offset: number;
}

/** A test that decides whether something is reached. */
export interface Guard {
  text: string;
  /** False for a test that may have ended the script earlier. */
  isEnclosing: boolean;
  /** It reads a variable that the code does not set. */
  readsEnvironment: boolean;
}

export interface Guarded extends Spot {
  guards: readonly Guard[];
}

/** One start of a program, or one file that is sourced or required. */
export interface Invocation extends Guarded, Launch {
  /** The program as it is looked up, or "" when that is not known. */
  name: string;
  /** The script that it runs or loads. */
  file?: string;
  /** Undefined once the code may have changed where programs are found. */
  searchPath?: string;
  folder?: string;
  /** Something else is done when it fails. */
  isCaught: boolean;
  /** An earlier step may have made its file. */
  isPrepared: boolean;
  /** It is given variables of its own. */
  hasOwnVariables: boolean;
}

/** Text that is written to one of the hook's own streams. It may have holes. */
export interface Print extends Guarded {
  stream: "stdout" | "stderr";
  text: string;
}

/** One way through the code. */
export interface Route {
  prints: readonly Print[];
  /** Something else may have written to stdout too. */
  isOpaque: boolean;
  /** That of the last command, and at the end the hook's exit code. */
  status?: number;
  /** The `exit` that set the status. */
  exit?: Guarded;
}

export interface VariableRead extends Spot {
  name: string;
  /** How the code allows for its being empty. */
  care?: "default" | "empty-default" | "test";
}

/** A read of the hook's input, which takes the first of these paths that has a value. */
export interface FieldRead extends Guarded {
  paths: readonly (readonly string[])[];
}

/** What keeps an interpreter from reading code as it was meant. */
export interface Flaw extends Spot {
  kind: "syntax" | "bash-only" | "crlf" | "commonjs";
  /** The construct, in our own words. */
  what?: string;
}

/** What a command does, with the scripts that it starts and sources. */
export interface Conduct {
  codes: Code[];
  steps: Invocation[];
  routes: readonly Route[];
  variables: VariableRead[];
  fields: FieldRead[];
  flaws: Flaw[];
  /** The variables that it sets anywhere. */
  assigned: Set<string>;
  /** It evaluates or sources code that is not known, which may set anything. */
  loadsUnknown: boolean;
  /** There may be ways through it that `routes` lacks. */
  hasOtherRoutes: boolean;
  /** Some of the work is done by code that was not read through. */
  isPartial: boolean;
  /** In another start folder, more than the `folder` of its steps may differ. */
  usesFolder: boolean;
}

export function mentions({ codes }: Conduct, pattern: RegExp): boolean {
  return codes.some(({ text }) => pattern.test(text));
}
