import { buildChoiceParser } from "@stricli/core";
import type { ListFlags } from "../list.ts";
import {
  aliases,
  allFolders,
  clientFlags,
  common,
  define,
  event,
  id,
  sourceFilter,
  value,
} from "./parts.ts";

const GROUPINGS = ["event", "source"] as const;

export const listCommand = define<ListFlags, [string?]>({
  brief: "Show every hook, where it comes from and whether it runs",
  usage: "[ID] [--event EVENT] [--match VALUE] [other flags]",
  example: "list --event PreToolUse --match Bash",
  parameters: {
    aliases,
    flags: {
      event: event("Only this event"),
      match: value("VALUE", "Only what fires for this tool or start source"),
      ...sourceFilter,
      grep: value("TEXT", "Only with this text in its name, action or matcher"),
      by: {
        ...value("GROUP", "event (the default) or source"),
        parse: buildChoiceParser(GROUPINGS),
        proposeCompletions: () => GROUPINGS,
      },
      allFolders,
      ...clientFlags,
      ...common,
    },
    positional: { kind: "tuple", parameters: [{ ...id, optional: true }] },
  },
  run: async (...args) => (await import("../list.ts")).run(...args),
});
