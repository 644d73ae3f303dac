import { SETTING_SOURCES } from "../../client/session.ts";
import { runAfterEdit } from "../after_edit.ts";
import type { WritingFlags } from "../common.ts";
import type { InstallFlags } from "../install.ts";
import { runSessionEnd, runSessionStart } from "../session_start.ts";
import { aliases, define, optional, value, writing } from "./parts.ts";

const registration = {
  aliases,
  flags: {
    scope: {
      kind: "enum",
      values: SETTING_SOURCES,
      optional: true,
      brief: "Which file, user by default",
    },
    binary: value("PATH", "The path of another binary than this one"),
    ...writing,
  },
} as const;

export const installCommand = define<InstallFlags>({
  brief: "Register hookwarden's three hooks",
  usage: "[--scope user|project|local]",
  example: "install --scope local",
  parameters: registration,
  run: async (flags) => (await import("../install.ts")).runInstall(flags),
});

export const uninstallCommand = define<InstallFlags>({
  brief: "Remove hookwarden's three hooks",
  usage: "[--scope user|project|local]",
  example: "uninstall --scope local",
  parameters: registration,
  run: async (flags) => (await import("../install.ts")).runUninstall(flags),
});

export const sessionStartCommand = define<WritingFlags>({
  brief: "The hook: clean up, keep switches off and report changes",
  usage: "[-C FOLDER]",
  example: "session-start -C ./my-project",
  parameters: { aliases, flags: writing },
  run: runSessionStart,
});

export const sessionEndCommand = define<WritingFlags>({
  brief: "The hook: keep disabled plugin hooks off, in silence",
  usage: "[-C FOLDER]",
  example: "session-end --dry-run",
  parameters: { aliases, flags: writing },
  run: runSessionEnd,
});

export const afterEditCommand = define<WritingFlags, [string?]>({
  brief: "The hook: tell the model when its edit has broken a hook",
  usage: "[FILE]",
  example: "after-edit .claude/settings.json",
  parameters: {
    aliases,
    flags: writing,
    positional: optional("FILE", "The edited file, in place of the client's input"),
  },
  run: runAfterEdit,
});
