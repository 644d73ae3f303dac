import type { Session } from "../client/session.ts";
import { AmbiguousId } from "../inventory/lookup.ts";
import { EXIT } from "./common.ts";
import { drawHookBriefly } from "./hook_lines.ts";
import { show } from "./screen.ts";

/** Runs a command that takes an id, and lists the candidates when the id fits several hooks. */
export async function withCandidates(
  session: Session,
  command: () => Promise<number>,
): Promise<number> {
  try {
    return await command();
  } catch (error) {
    if (!(error instanceof AmbiguousId)) throw error;
    show(session, (screen) => {
      screen.line(`hookwarden: ${error.message}:`);
      for (const hook of error.candidates) drawHookBriefly(screen, hook);
    }, "stderr");
    return EXIT.failed;
  }
}
