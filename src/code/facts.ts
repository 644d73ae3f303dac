/** What an evaluator learns of a hook's code. The facts are the same whatever its language. */

import type { Place } from "../text/document.ts";
import type { NamedEvent } from "../client/events.ts";

/** Stands in a text for a part that is only known at run time. */
export const HOLE = "\ue000";

/** Stands in a text for the JSON that the client writes to the hook's stdin. */
export const INPUT = "\ue001";

export function isKnown(text: string): boolean {
  return !text.includes(HOLE) && !text.includes(INPUT);
}

/** What the client calls a hook for. */
export interface Occasion {
  event: NamedEvent;
  /** The tools that its matcher names, if it does no more than that. */
  tools?: readonly string[];
}

/** The names by which a process can open its own stdin. */
export const STDIN_FILE = /^\/(dev\/stdin|(dev|proc\/self)\/fd\/0)$/;

/** A piece of code: a command's own text, a script's, or what follows `-c` or `-e`. */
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

/** What the outcome of a test depends on. */
export type Topic =
  /** A variable that the code does not set. */
  | "environment"
  /** Whether a file or a program is there, or which system this is. */
  | "machine"
  /** Which event or client the hook is called for. */
  | "event"
  /** The hook's input. */
  | "input"
  /** The script's arguments, of which it has none. */
  | "arguments"
  /** The input's `stop_hook_active`. */
  | "repeat"
  /** Whether the code before it failed, as in `catch`. */
  | "failure";

/** One side of a test that decides whether something is reached. */
export interface Guard {
  topics: readonly Topic[];
  /** False for a test that may have ended the script earlier. */
  isEnclosing: boolean;
  /** On this side, a search for a pattern or a comparison with a text has succeeded. */
  isMatch: boolean;
  /** This side picks out no input: a search has failed, or a field is merely there. */
  isWide?: boolean;
}

export interface Guarded extends Spot {
  guards: readonly Guard[];
}

/** Text that is written to one of the hook's own streams. It may have holes. */
export interface Print extends Guarded {
  stream: "stdout" | "stderr";
  text: string;
  /** Where one statement prints one of several texts: the tests that lead to the statement itself. */
  sharedGuards?: readonly Guard[];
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
  /** Why the status may be another. It becomes a gap if the hook ends with that status. */
  statusGap?: Gap;
}

export interface VariableRead extends Spot {
  name: string;
  /** How the code allows for its being empty. */
  care?: "default" | "empty-default" | "test";
}

/** A read of the hook's input, which takes the first of these paths that has a value. */
export interface FieldRead extends Guarded {
  paths: readonly (readonly string[])[];
  /** The code only names the field, or never uses its value. That can excuse another read, but is no fault. */
  isGuess?: boolean;
}

/** A file that the code opens or asks about. */
export interface FileUse extends Guarded {
  /** As the code gives it, so it may be relative. */
  path: string;
  use: "read" | "write" | "test";
  /** A relative path starts from wherever the session is, as the code has not changed folder. */
  isAdrift: boolean;
}

/** What keeps an interpreter from running code as it was meant. */
export interface Flaw extends Spot {
  kind:
    | "syntax"
    | "bash-only"
    | "crlf"
    | "commonjs"
    | "missing-module"
    | "missing-file"
    /** It opens the client's socket by a name such as `/dev/stdin`. */
    | "stdin-by-name"
    /** It looks for its input among its arguments, and has none. */
    | "no-arguments"
    /** On Windows, Python prints more than ASCII in the system's code page. */
    | "not-utf8"
    | "swallowed-exit"
    | "echoed-rewrite";
  /** The construct in our own words, the name of the module, or the language if it is not shell. */
  what?: string;
}

/** Why the hook's own decision, which is what it prints and how it exits, could not be followed. */
export type GapCause =
  /** A script is missing, a binary, past a limit, or in a language that is not read. */
  | "unread"
  | "unparsed"
  /** It runs or loads code that is chosen at run time. */
  | "chosen"
  /** Its output or exit code is that of a program or package that is not read. */
  | "handed-over"
  /** It works out its JSON or exit code in a way that is not followed. */
  | "computed"
  | "too-long";

export interface Gap extends Spot {
  cause: GapCause;
}

/** The lists grow as an evaluator goes from a command into its scripts. */
export interface Facts {
  codes: Code[];
  variables: VariableRead[];
  fields: FieldRead[];
  files: FileUse[];
  flaws: Flaw[];
  gaps: Gap[];
  /** The variables that it sets anywhere. */
  assigned: Set<string>;
  /** The programs that it looks for before it starts them. `HOLE` stands for any. */
  probed: Set<string>;
  /** It reads stdin, or hands it to a script or other code of its own that was not read. */
  readsInput: boolean;
  /** It evaluates or sources code that is not known, which may set anything. */
  loadsUnknown: boolean;
  /** There may be ways through it that its routes lack. */
  hasOtherRoutes: boolean;
  /** What it does depends on the start folder. */
  usesFolder: boolean;
  /** It looks at where its own file is, so a copy elsewhere may do other work. */
  knowsItsPlace: boolean;
}

export function noFacts(): Facts {
  return {
    codes: [],
    variables: [],
    fields: [],
    files: [],
    flaws: [],
    gaps: [],
    assigned: new Set(),
    probed: new Set(),
    readsInput: false,
    loadsUnknown: false,
    hasOtherRoutes: false,
    usesFolder: false,
    knowsItsPlace: false,
  };
}

/** Adds a script's facts to its caller's. Whether its gaps and its input count is up to the caller. */
export function addFacts(whole: Facts, part: Facts): void {
  whole.codes.push(...part.codes.filter((code) => !whole.codes.includes(code)));
  for (const list of ["variables", "fields", "files", "flaws"] as const) {
    for (const fact of part[list]) (whole[list] as unknown[]).push(fact);
  }
  for (const set of ["assigned", "probed"] as const) {
    part[set].forEach((name) => whole[set].add(name));
  }
  for (const flag of ["loadsUnknown", "hasOtherRoutes", "usesFolder", "knowsItsPlace"] as const) {
    whole[flag] ||= part[flag];
  }
}
