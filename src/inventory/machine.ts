import { cached, uncached } from "../host/cached.ts";
import type { Host } from "../host/host.ts";
import { readJsonFile, valueOf } from "../client/json_file.ts";
import { type ClientFlags, openSession, type Session, userFile } from "../client/session.ts";
import { valueAt } from "../text/json.ts";

/**
 * The user's machine at one moment. It reads each file once, has followed a `CLAUDE_CONFIG_DIR` in
 * the user file, and answers for any folder.
 */
export class Machine {
  /** A session in the folder that the caller asks about. */
  readonly session: Session;

  /** `session` has a cached host, and its redirect is followed. */
  constructor(session: Session) {
    this.session = session;
  }

  static async open(host: Host, folder?: string, flags?: ClientFlags): Promise<Machine> {
    const session = openSession(cached(host), folder, flags);
    const user = valueOf(readJsonFile(session.host, userFile(session)));
    // Only a file that the client accepts can redirect, and few sessions need pay to validate it.
    if (valueAt(user, ["env", "CLAUDE_CONFIG_DIR"]) === undefined) return new Machine(session);
    return new Machine((await import("./settings.ts")).followRedirect(session));
  }

  /** A session in another folder, given by its real path. No file is read again for it. */
  sessionIn(cwd: string): Session {
    return { ...this.session, cwd };
  }

  /** The same machine as it is now. */
  afresh(): Machine {
    return new Machine({ ...this.session, host: cached(uncached(this.session.host)) });
  }
}
