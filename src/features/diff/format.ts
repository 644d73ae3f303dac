import * as v from "valibot";
import { Failure } from "../../host/errors.ts";
import { isMissing } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { FORMAT_VERSION, readStored } from "../../state/stored.ts";

/** One hook, or other thing that runs. It holds digests in place of anything that may be secret. */
export interface SnapshotEntry {
  id: string;
  kind: string;
  /** The event, server, setting or skill. */
  name: string;
  /** The program's name without its arguments, or the host that is contacted. */
  label: string;
  /** `file` is relative when it is inside the folder. */
  source: { scope: string; name?: string; file: string };
  active: boolean;
  /** SHA-256 of the whole definition. */
  digest: string;
  /** SHA-256 of each script by its path, or the reason why there is none. */
  scripts: Record<string, string>;
}

export interface Snapshot {
  version: typeof FORMAT_VERSION;
  /** Everything that a session in the folder sees, or the repository's own part of it. */
  covers: "session" | "repository";
  entries: SnapshotEntry[];
}

const text = v.string();

const SNAPSHOT = v.object({
  version: v.literal(FORMAT_VERSION),
  covers: v.picklist(["session", "repository"]),
  entries: v.array(v.object({
    id: text,
    kind: text,
    name: text,
    label: text,
    source: v.object({ scope: text, name: v.optional(text), file: text }),
    active: v.boolean(),
    digest: text,
    scripts: v.record(text, text),
  })),
});

export function readSnapshot(host: Host, path: string): Snapshot {
  const parsed = v.safeParse(SNAPSHOT, readStored(host, path, LIMITS.largeFileBytes));
  if (parsed.success) return parsed.output;
  const cause = isMissing(host, path) ? "it does not exist" : "it is not a hookwarden snapshot";
  throw new Failure(`Cannot read ${path}: ${cause}`);
}
