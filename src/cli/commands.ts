import {
  buildChoiceParser,
  buildCommand,
  type Command,
  type CommandContext,
  type TypedCommandParameters,
} from "@stricli/core";
import { SETTING_SOURCES } from "../client/session.ts";
import type { AuditFlags } from "./audit.ts";
import type { CleanupFlags } from "./cleanup.ts";
import type { WritingFlags } from "./common.ts";
import type { Shell } from "./completions.ts";
import type { DiffFlags } from "./diff.ts";
import type { DoctorFlags } from "./doctor.ts";
import type { InstallFlags } from "./install.ts";
import type { ListFlags } from "./list.ts";
import type { LogFlags } from "./log.ts";
import type { PROPOSALS } from "./proposals.ts";
import type { SnapshotFlags } from "./snapshot.ts";
import type { TryFlags } from "./try.ts";
import type { UndoFlags } from "./undo.ts";

/** The parser only picks the command. Running it is left to the caller, who owns the exit code. */
export interface Context extends CommandContext {
  choose(command: () => Promise<number>): void;
}

type Flags<T> = Readonly<Partial<Record<keyof T, unknown>>>;

interface Definition<F extends Flags<F>, A extends readonly unknown[]> {
  brief: string;
  /** The main arguments, as they follow the name. */
  usage: string;
  example: string;
  parameters: TypedCommandParameters<F, A, Context>;
  /** Imports its module only now, so that no command pays for another's libraries. */
  run(flags: F, ...args: A): Promise<number>;
}

function define<F extends Flags<F>, A extends readonly unknown[] = []>(
  { brief, usage, example, parameters, run }: Definition<F, A>,
): Command<Context> {
  return buildCommand<F, A, Context>({
    docs: {
      brief,
      customUsage: [usage],
      fullDescription: `${brief}\n\nEXAMPLE\n  hookwarden ${example}`,
    },
    parameters,
    func(flags, ...args) {
      this.choose(() => run(flags, ...args));
    },
  });
}

const toggle = (brief: string) =>
  ({ kind: "boolean", brief, withNegated: false, optional: true }) as const;

const value = (placeholder: string, brief: string) =>
  ({ kind: "parsed", parse: String, optional: true, placeholder, brief }) as const;

const values = (placeholder: string, brief: string) =>
  ({ ...value(placeholder, brief), variadic: true }) as const;

const optional = (placeholder: string, brief: string) =>
  ({ kind: "tuple", parameters: [{ parse: String, placeholder, brief, optional: true }] }) as const;

const proposing = (kind: keyof typeof PROPOSALS) => ({
  proposeCompletions: async () => (await import("./proposals.ts")).PROPOSALS[kind](),
});

const aliases = { C: "folder" } as const;
const folder = value("FOLDER", "Work in this folder");
const common = { folder, json: toggle("Print JSON") };
const dryRun = toggle("Show the change, write nothing");
const writing = { ...common, dryRun };
const baseline = value("FILE", "A file from `snapshot --output`");

const format = {
  kind: "enum",
  values: ["text", "json", "sarif"],
  optional: true,
  brief: "Text by default",
} as const;

const id = {
  parse: String,
  placeholder: "ID",
  brief: "A hook's id, or the start of one",
  ...proposing("ids"),
};

const registration = {
  aliases,
  flags: {
    scope: {
      kind: "enum",
      values: SETTING_SOURCES,
      optional: true,
      brief: "Which file, user by default",
    },
    binary: value("PATH", "Another binary than this one"),
    ...writing,
  },
} as const;

const switching = {
  aliases,
  flags: writing,
  positional: { kind: "tuple", parameters: [id] },
} as const;

const clientFlags = {
  settings: values("JSON|FILE", "As for claude"),
  settingSources: value("LIST", "As for claude: any of user,project,local"),
  pluginDir: values("FOLDER", "As for claude"),
  addDir: values("FOLDER", "As for claude"),
  agent: value("NAME", "As for claude"),
  agents: value("JSON", "As for claude"),
  bare: toggle("As for claude"),
  safeMode: toggle("As for claude"),
  restricted: toggle("As for claude"),
};

const event = (brief: string) => ({ ...value("EVENT", brief), ...proposing("events") });

const SHELLS: readonly Shell[] = ["bash", "zsh", "fish"];

export const COMMANDS = {
  "list": define<ListFlags, [string?]>({
    brief: "Show every hook, where it comes from and whether it runs",
    usage: "[ID] [--event EVENT] [--match VALUE] [claude's own flags]",
    example: "list --event PreToolUse --match Bash",
    parameters: {
      aliases,
      flags: {
        event: event("Only this event"),
        match: value("VALUE", "Only what fires for this tool or start source"),
        ...clientFlags,
        ...common,
      },
      positional: { kind: "tuple", parameters: [{ ...id, optional: true }] },
    },
    run: async (...args) => (await import("./list.ts")).run(...args),
  }),
  "doctor": define<DoctorFlags>({
    brief: "Find hooks that are broken, ignored or doubled, and mend them",
    usage: "[--fix [--unsafe]] [--verbose] [--strict] [--skip CHECK]",
    example: "doctor --fix --unsafe --dry-run",
    parameters: {
      aliases,
      flags: {
        fix: toggle("Apply the fixes that leave what runs as it is"),
        unsafe: toggle("With --fix, also those that change what runs"),
        verbose: toggle("Show each hook and its fix, masked"),
        strict: toggle("Exit 1 on warnings too"),
        skip: { ...values("CHECK", "Leave out this check"), ...proposing("checks") },
        format,
        pluginDir: values("FOLDER", "Check this plugin too, as its author"),
        ...writing,
      },
    },
    run: async (flags) => (await import("./doctor.ts")).run(flags),
  }),
  "try": define<TryFlags, string[]>({
    brief: "Really run hooks on a sample event, and show the effect",
    usage: "[ID…] [--event EVENT] [--match VALUE] [--input JSON]",
    example: "try --event PreToolUse --match Edit --dry-run",
    parameters: {
      aliases,
      flags: {
        event: event("Run all that would fire for this event"),
        match: value("VALUE", "The tool, start source or agent type"),
        input: value("JSON|@FILE|-", "Fields to replace in the sample payload"),
        expect: {
          kind: "enum",
          values: ["block", "pass"],
          optional: true,
          brief: "Exit 1 unless this is the effect",
        },
        trust: toggle("Run an untrusted folder's hooks and files"),
        dryRun: toggle("Show how each would start, run nothing"),
        ...clientFlags,
        ...common,
      },
      positional: { kind: "array", parameter: id },
    },
    run: async (...args) => (await import("./try.ts")).run(...args),
  }),
  "disable": define<WritingFlags, [string]>({
    brief: "Switch one hook off",
    usage: "ID",
    example: "disable 3f9a1c2",
    parameters: switching,
    run: async (...args) => (await import("./switch.ts")).run("disable", ...args),
  }),
  "enable": define<WritingFlags, [string]>({
    brief: "Switch a disabled hook on again",
    usage: "ID",
    example: "enable 3f9a1c2",
    parameters: switching,
    run: async (...args) => (await import("./switch.ts")).run("enable", ...args),
  }),
  "log": define<LogFlags>({
    brief: "Show which hooks really ran, and how long they took",
    usage: "[--session ID | --since WHEN | --file FILE] [--stats]",
    example: "log --since 7d --stats",
    parameters: {
      aliases,
      flags: {
        session: value("ID", "This session, not the latest"),
        since: value("WHEN", "Every session since 2h, 7d or 2027-01-31"),
        allFolders: toggle("Every session in every folder"),
        failed: toggle("Only runs that failed, blocked or went unheard"),
        event: { ...value("EVENT", "Only this event"), ...proposing("events") },
        match: value("VALUE", "Only runs for this tool or start source"),
        verbose: toggle("Also show each run's stderr, masked"),
        file: value("FILE", "Read the log of `claude --debug-file`"),
        stats: toggle("Sum up the runs of each hook"),
        ...common,
      },
    },
    run: async (flags) => (await import("./log.ts")).run(flags),
  }),
  "audit": define<AuditFlags, [string?]>({
    brief: "Show what a repository would run with no prompt",
    usage: "[FOLDER] [--format FORMAT] [--baseline FILE]",
    example: "audit ./cloned-repo --format sarif",
    parameters: {
      aliases,
      flags: {
        format,
        baseline,
        ...common,
      },
      positional: optional("FOLDER", "The repository"),
    },
    run: async (...args) => (await import("./audit.ts")).run(...args),
  }),
  "snapshot": define<SnapshotFlags>({
    brief: "Record this folder's hooks and scripts for `diff`",
    usage: "[--output FILE]",
    example: "snapshot --output hooks.lock.json",
    parameters: {
      aliases,
      flags: { output: value("FILE", "Write the repository's own entries here"), ...writing },
    },
    run: async (flags) => (await import("./snapshot.ts")).run(flags),
  }),
  "diff": define<DiffFlags>({
    brief: "Show what has changed since the snapshot",
    usage: "[--baseline FILE]",
    example: "diff --baseline hooks.lock.json",
    parameters: { aliases, flags: { baseline, ...common } },
    run: async (flags) => (await import("./diff.ts")).run(flags),
  }),
  "cleanup": define<CleanupFlags>({
    brief: "Remove the global amplihack hooks that this project repeats",
    usage: "[--dry-run] [--ignore-other-folders]",
    example: "cleanup --dry-run",
    parameters: {
      aliases,
      flags: { ignoreOtherFolders: toggle("Even if other folders rely on them"), ...writing },
    },
    run: async (flags) => (await import("./cleanup.ts")).run(flags),
  }),
  "undo": define<UndoFlags, [string?]>({
    brief: "Reverse one of hookwarden's changes, by default the latest",
    usage: "[N | --list]",
    example: "undo --list",
    parameters: {
      aliases,
      flags: { list: toggle("Show the changes that can be reversed"), ...writing },
      positional: optional("N", "The number of a change"),
    },
    run: async (...args) => (await import("./undo.ts")).run(...args),
  }),
  "install": define<InstallFlags>({
    brief: "Register the session-start hook",
    usage: "[--scope user|project|local]",
    example: "install --scope local",
    parameters: registration,
    run: async (flags) => (await import("./install.ts")).runInstall(flags),
  }),
  "uninstall": define<InstallFlags>({
    brief: "Remove the session-start hook",
    usage: "[--scope user|project|local]",
    example: "uninstall --scope local",
    parameters: registration,
    run: async (flags) => (await import("./install.ts")).runUninstall(flags),
  }),
  "session-start": define<WritingFlags>({
    brief: "Clean up as the hook does; always exits 0",
    usage: "[-C FOLDER]",
    example: "session-start -C ./my-project",
    parameters: { aliases, flags: writing },
    run: async (flags) => (await import("./session_start.ts")).runSessionStart(flags),
  }),
  "completions": define<Record<never, never>, [Shell]>({
    brief: "Print the completion script for bash, zsh or fish",
    usage: "bash|zsh|fish",
    example: "completions bash",
    parameters: {
      positional: {
        kind: "tuple",
        parameters: [{
          parse: buildChoiceParser(SHELLS),
          placeholder: "SHELL",
          brief: SHELLS.join(", "),
          proposeCompletions: () => SHELLS,
        }],
      },
    },
    run: async (...args) => (await import("./completions.ts")).run(...args),
  }),
};
