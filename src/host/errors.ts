import { NotLoaded } from "./lazy.ts";

/** An action that was refused or failed, in words that are fit to print. */
export class Failure extends Error {}

/** The command line, or a library option, asks for something that does not exist. */
export class UsageError extends Failure {}

const CAUSES: Readonly<Record<string, string>> = {
  EACCES: "permission denied",
  EBUSY: "it is in use or is a mount point",
  EDQUOT: "the disk quota is used up",
  EEXIST: "a file is in the way",
  EFBIG: "the file size limit is reached",
  EIO: "the disk reported an error",
  EISDIR: "it is a folder",
  ELOOP: "its links form a loop",
  ENAMETOOLONG: "its name is too long",
  ENOENT: "it does not exist",
  ENOSPC: "the disk is full",
  ENOTDIR: "part of its path is not a folder",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
};

/** Windows errors carry a class name and often no code. */
const CODES_BY_NAME: Readonly<Record<string, string>> = {
  Busy: "EBUSY",
  BrokenPipe: "EPIPE",
  FilesystemLoop: "ELOOP",
  NotFound: "ENOENT",
  PermissionDenied: "EACCES",
};

export function errorCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return "code" in error && typeof error.code === "string" ? error.code : CODES_BY_NAME[error.name];
}

export function isAbsent(error: unknown): boolean {
  const code = errorCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Deno 2 keeps some places from every program that lacks any permission, as this one does. */
export function isRefused(error: unknown): error is Error {
  return error instanceof Error && error.name === "NotCapable";
}

/** The library's caller may have withheld an ordinary permission, which is another refusal. */
function refusalCause({ message }: Error): string {
  return message.includes("all access")
    ? "the Deno runtime bars /dev, /proc, /sys and Windows network paths"
    : "Deno was not given the permission";
}

let onBug: ((error: unknown) => void) | undefined;

/** `listener` hears of each internal error as it is put into words, before anything wraps it. */
export function listenForBugs(listener: (error: unknown) => void): void {
  onBug = listener;
}

/** Says why something failed. A foreign error's message may quote its input, so it is not used. */
export function causeOf(error: unknown): string {
  if (error instanceof Failure) return error.message;
  if (isRefused(error)) return refusalCause(error);
  const code = errorCode(error);
  if (code) return CAUSES[code] ?? `system error ${code}`;
  onBug?.(error);
  const name = error instanceof Error ? error.name : "error";
  return `unexpected ${name}${onBug ? "" : " (HOOKWARDEN_DEBUG=1 prints its stack)"}`;
}

/** Runs a step whose failure costs nothing, such as tidying up or an optional look-up. */
export function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (thrown) {
    if (thrown instanceof NotLoaded) throw thrown;
    return undefined;
  }
}
