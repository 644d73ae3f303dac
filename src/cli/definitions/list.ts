import type { ListFlags } from "../list.ts";
import { aliases, clientFlags, common, define, event, id, value } from "./parts.ts";

export const listCommand = define<ListFlags, [string?]>({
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
  run: async (...args) => (await import("../list.ts")).run(...args),
});
