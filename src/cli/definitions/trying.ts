import { buildChoiceParser } from "@stricli/core";
import type { TestFlags } from "../test.ts";
import type { TryFlags } from "../try.ts";
import { aliases, clientFlags, common, define, event, id, toggle, value, values } from "./parts.ts";

const VERDICTS = ["block", "ask", "pass"] as const;

const trust = toggle("Run an untrusted folder's hooks and files");

export const tryCommand = define<TryFlags & { save?: string }, string[]>({
  brief: "Really run hooks on a sample event, and show the effect",
  usage: "[ID…] [--event EVENT] [--match VALUE] [--input JSON]",
  example: "try --event PreToolUse --match Edit --dry-run",
  parameters: {
    aliases,
    flags: {
      event: event("Run all that would fire for this event"),
      match: value("VALUE", "The tool, start source or agent type"),
      input: value("JSON|@FILE|-", "A payload or some fields: JSON, @FILE or -"),
      expect: {
        ...value("VERDICT", "Exit 1 unless the verdict is this: block, ask or pass"),
        parse: buildChoiceParser(VERDICTS),
        proposeCompletions: () => VERDICTS,
      },
      save: value("FILE", "Add it to this suite, with its result"),
      trust,
      dryRun: toggle("Show how each would start, run nothing"),
      ...clientFlags,
      ...common,
    },
    positional: { kind: "array", parameter: id },
  },
  run: async ({ save, ...flags }, ...ids) =>
    save === undefined
      ? (await import("../try.ts")).run(flags, ...ids)
      : (await import("../test_save.ts")).run(flags, save, ids),
});

export const testCommand = define<TestFlags, string[]>({
  brief: "Really run hooks on a suite of cases, and check the effects",
  usage: "[FILE…] [--trust]",
  example: "test .claude/hooks.test.yaml --trust",
  parameters: {
    aliases,
    flags: {
      trust,
      pluginDir: values("FOLDER", "Run the hooks of the plugin in this folder too"),
      jobs: { ...value("N", "How many cases run at once"), parse: Number },
      dryRun: toggle("Check the suites and name the hooks, run nothing"),
      ...common,
    },
    positional: {
      kind: "array",
      parameter: {
        parse: String,
        placeholder: "FILE",
        brief: "A suite, by default .claude/hooks.test.yaml",
      },
    },
  },
  run: async (...args) => (await import("../test.ts")).run(...args),
});
