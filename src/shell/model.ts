import type { Host } from "../host/host.ts";

/** Where a hook's command would run. */
export interface ShellContext {
  host: Host;
  /** The folder that the session starts in. */
  cwd: string;
  /** The variables whose values are certain. A word that uses any other is left unresolved. */
  variables: ReadonlyMap<string, string>;
  /** The value of `PATH`, where it is known. */
  searchPath?: string;
  /** On Windows, the shell that the client would find. Without it, PowerShell gets the commands. */
  gitBash?: string;
  /** The surroundings of the exec form, where they differ. */
  withoutShell?: ShellContext;
}

/** One word of a command, as the shell would expand it. */
export interface Word {
  /** As written. */
  text: string;
  /** Undefined when it depends on something that is only known at run time. */
  value?: string;
  /** The known variables that it uses outside double quotes. */
  unquoted: readonly string[];
  /** The shell removes backslashes from it that were meant to separate folders. */
  losesBackslashes: boolean;
}

/** One program with its arguments, somewhere in a command line. */
export interface Call {
  words: readonly Word[];
  /** It runs only after a test, or its failure is caught. */
  isGuarded: boolean;
  /** It takes part in a pipeline or a substitution. */
  isPlumbed: boolean;
  /** The files that its output is redirected to, as written. */
  outputs: readonly string[];
  /** The working folder, unless a `cd` made it unknown. */
  folder?: string;
  /** A `cd` fixed the working folder, so relative paths do not depend on the session's. */
  isAnchored: boolean;
}

export interface CommandLine {
  calls: readonly Call[];
  /** One program and its arguments, with no operator, redirection or assignment. */
  isSimple: boolean;
  /** It hands something that it downloads to an interpreter. */
  runsDownload: boolean;
}
