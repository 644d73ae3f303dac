import type { SwitchFlags } from "../switch.ts";
import { aliases, define, id, proposing, value, writing } from "./parts.ts";

const switching = {
  aliases,
  flags: {
    plugin: {
      ...value("NAME", "All of a plugin's hooks, later ones too"),
      ...proposing("plugins"),
    },
    ...writing,
  },
  positional: { kind: "array", parameter: id },
} as const;

export const disableCommand = define<SwitchFlags, string[]>({
  brief: "Switch hooks off",
  usage: "ID… | --plugin NAME",
  example: "disable 3f9a1c2",
  parameters: switching,
  run: async (...args) => (await import("../switch.ts")).run("disable", ...args),
});

export const enableCommand = define<SwitchFlags, string[]>({
  brief: "Switch disabled hooks on again",
  usage: "ID… | --plugin NAME",
  example: "enable 3f9a1c2",
  parameters: switching,
  run: async (...args) => (await import("../switch.ts")).run("enable", ...args),
});
