import type { DoctorFlags } from "../doctor.ts";
import {
  aliases,
  allFolders,
  define,
  format,
  proposing,
  sourceFilter,
  toggle,
  values,
  writing,
} from "./parts.ts";

export const doctorCommand = define<DoctorFlags>({
  brief: "Find hooks that are broken, ignored or doubled, and mend them",
  usage: "[--fix [--unsafe]] [--verbose] [--strict] [--source SCOPE]",
  example: "doctor --fix --unsafe --dry-run",
  parameters: {
    aliases,
    flags: {
      fix: toggle("Apply the fixes that leave what runs as it is"),
      unsafe: toggle("With --fix, also those that change what runs"),
      verbose: toggle("Show each hook and its fix, masked"),
      strict: toggle("Exit 1 on warnings too"),
      skip: { ...values("CHECK", "Leave out this check"), ...proposing("checks") },
      ...sourceFilter,
      allFolders,
      format,
      pluginDir: values("FOLDER", "Check the plugin in this folder too, as its author"),
      ...writing,
    },
  },
  run: async (flags) => (await import("../doctor.ts")).run(flags),
});
