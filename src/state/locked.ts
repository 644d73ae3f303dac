import { causeOf, Failure } from "../host/errors.ts";
import { child } from "../host/paths.ts";
import { writeOwnFile } from "../host/writing.ts";
import type { Session } from "../client/session.ts";
import { type Memory, memoryFile, readMemory } from "./memory.ts";
import { stateDir } from "./places.ts";
import { FORMAT_VERSION } from "./stored.ts";

const LOCK_TIMEOUT_MS = 3000;
const MAX_TOLD = 300;
const MAX_SETTLED = 50;
const MAX_REMOVALS = 20;

/** Runs a step that writes to the state folder, and names that folder if it fails. */
export function inStateDir<T>(session: Session, step: (folder: string) => T): T {
  try {
    return step(stateDir(session));
  } catch (error) {
    throw stateFailure(session, error);
  }
}

function stateFailure(session: Session, error: unknown): Failure {
  return new Failure(`Cannot write to ${stateDir(session)}: ${causeOf(error)}`);
}

/** Runs `work` while no other hookwarden process of this user writes anything. */
export async function withLock<T>(session: Session, work: () => T | Promise<T>): Promise<T> {
  const { files } = session.host;
  const release = await inStateDir(session, (folder) => {
    files.makeFolder(folder);
    return files.lock(child(folder, "lock"), LOCK_TIMEOUT_MS);
  }).catch((error) => {
    throw stateFailure(session, error);
  });
  try {
    return await work();
  } finally {
    release();
  }
}

/** Changes the memory. The caller holds the lock. */
export function updateMemory(session: Session, change: (memory: Memory) => Partial<Memory>): void {
  const before = readMemory(session);
  const after = { ...before, ...change(before) };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  const text = JSON.stringify({
    version: FORMAT_VERSION,
    ...after,
    told: after.told.slice(-MAX_TOLD),
    settled: after.settled.slice(-MAX_SETTLED),
    removals: after.removals.slice(-MAX_REMOVALS),
  });
  inStateDir(session, () => writeOwnFile(session.host, memoryFile(session), text));
}
