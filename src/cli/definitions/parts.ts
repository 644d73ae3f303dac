import {
  buildChoiceParser,
  buildCommand,
  type Command,
  type CommandContext,
  type TypedCommandParameters,
} from "@stricli/core";
import type { PROPOSALS } from "../proposals.ts";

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

export function define<F extends Flags<F>, A extends readonly unknown[] = []>(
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

export const toggle = (brief: string) =>
  ({ kind: "boolean", brief, withNegated: false, optional: true }) as const;

export const value = (placeholder: string, brief: string) =>
  ({ kind: "parsed", parse: String, optional: true, placeholder, brief }) as const;

export const values = (placeholder: string, brief: string) =>
  ({ ...value(placeholder, brief), variadic: true }) as const;

export const optional = (placeholder: string, brief: string) =>
  ({ kind: "tuple", parameters: [{ parse: String, placeholder, brief, optional: true }] }) as const;

export const proposing = (kind: keyof typeof PROPOSALS) => ({
  proposeCompletions: async (typed: string) =>
    (await import("../proposals.ts")).PROPOSALS[kind](typed),
});

export const aliases = { C: "folder" } as const;
export const folder = value("FOLDER", "Work in this folder");
export const common = { folder, json: toggle("Print JSON") };
export const dryRun = toggle("Show the change, write nothing");
export const allFolders = toggle("Every folder that claude has opened");
export const writing = { ...common, dryRun };

export const sourceFilter = {
  plugin: { ...value("NAME", "Only this plugin's hooks"), ...proposing("plugins") },
  source: { ...value("SCOPE", "Only user, project, plugin and so on"), ...proposing("scopes") },
};

const FORMATS = ["text", "json", "sarif"] as const;

export const format = {
  ...value("FORMAT", "text (the default), json or sarif"),
  parse: buildChoiceParser(FORMATS),
  proposeCompletions: () => FORMATS,
} as const;

export const id = {
  parse: String,
  placeholder: "ID",
  brief: "A hook's id or name, or enough of either",
  ...proposing("ids"),
};

export const clientFlags = {
  settings: values("JSON|FILE", "As for claude: JSON or a file"),
  settingSources: value("LIST", "As for claude: any of user,project,local"),
  pluginDir: values("FOLDER", "As for claude"),
  addDir: values("FOLDER", "As for claude"),
  agent: value("NAME", "As for claude"),
  agents: value("JSON", "As for claude"),
  bare: toggle("As for claude"),
  safeMode: toggle("As for claude"),
  restricted: toggle("As for claude"),
};

export const event = (brief: string) => ({ ...value("EVENT", brief), ...proposing("events") });

export const baseline = value("FILE", "A file from `snapshot --output`");
