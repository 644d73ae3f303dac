import type { WritingFlags } from "../common.ts";
import { aliases, define, id, writing } from "./parts.ts";

const switching = {
  aliases,
  flags: writing,
  positional: { kind: "tuple", parameters: [id] },
} as const;

export const disableCommand = define<WritingFlags, [string]>({
  brief: "Switch one hook off",
  usage: "ID",
  example: "disable 3f9a1c2",
  parameters: switching,
  run: async (...args) => (await import("../switch.ts")).run("disable", ...args),
});

export const enableCommand = define<WritingFlags, [string]>({
  brief: "Switch a disabled hook on again",
  usage: "ID",
  example: "enable 3f9a1c2",
  parameters: switching,
  run: async (...args) => (await import("../switch.ts")).run("enable", ...args),
});
