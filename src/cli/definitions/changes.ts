import type { DiffFlags } from "../diff.ts";
import type { SnapshotFlags } from "../snapshot.ts";
import { aliases, baseline, common, define, value, writing } from "./parts.ts";

export const snapshotCommand = define<SnapshotFlags>({
  brief: "Record this folder's hooks and scripts for `diff`",
  usage: "[--output FILE]",
  example: "snapshot --output hooks.lock.json",
  parameters: {
    aliases,
    flags: { output: value("FILE", "Write the repository's own entries here"), ...writing },
  },
  run: async (flags) => (await import("../snapshot.ts")).run(flags),
});

export const diffCommand = define<DiffFlags>({
  brief: "Show what has changed since the snapshot",
  usage: "[--baseline FILE]",
  example: "diff --baseline hooks.lock.json",
  parameters: { aliases, flags: { baseline, ...common } },
  run: async (flags) => (await import("../diff.ts")).run(flags),
});
