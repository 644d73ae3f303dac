import { denoHost } from "../host/deno_host.ts";
import { type ClientFlags, fromCwd, openSession, type Session } from "../client/session.ts";
import { followRedirect } from "../inventory/settings.ts";

export interface CommonFlags {
  folder?: string;
  json?: boolean;
}

export interface WritingFlags extends CommonFlags {
  dryRun?: boolean;
}

export const EXIT = { fine: 0, failed: 1, usage: 2 } as const;

export function sessionFor({ folder }: { folder?: string }, flags?: ClientFlags): Session {
  return followRedirect(openSession(denoHost, folder, flags));
}

/** A path from the command line. It starts at `-C` if that is given, as for git. */
export function givenPath(session: Session, path: string | undefined): string | undefined {
  return path === undefined ? undefined : fromCwd(session, path);
}
