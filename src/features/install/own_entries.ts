import { samePath } from "../../host/paths.ts";
import { actionText } from "../../client/handlers.ts";
import type { Entry } from "../../client/hook_map.ts";
import type { Session } from "../../client/session.ts";
import { mayBeOwnCommand, ownStart } from "../../shell/own_command.ts";
import { groupedEntries } from "../../change/entries.ts";

/** One of our own handlers in a file. */
export interface OwnEntry extends Entry {
  /** It starts the binary as it stands. */
  isCurrent: boolean;
}

/** The shell parser loads only for a file with a command that could be ours. */
export async function ownEntries(
  session: Session,
  value: unknown,
  binary: string | undefined,
): Promise<OwnEntry[]> {
  const { platform } = session.host;
  const candidates = groupedEntries(value)
    .filter(({ event, handler }) => mayBeOwnCommand(event, actionText(handler)));
  if (candidates.length === 0) return [];
  const { readOwnCommand } = await import("../../inventory/own_hook.ts");
  const { obstacleTo } = await import("../../shell/targets.ts");
  return candidates.flatMap((entry) => {
    const conduct = readOwnCommand(entry.handler, session);
    // A command that does other things too is the user's own work.
    const [program] =
      conduct?.invocations.length === 1 && ownStart(entry.event, conduct, binary)?.targets || [];
    if (!conduct || !program) return [];
    const path = program.isPath ? program.path : binary;
    const isCurrent = !!path && !!binary && samePath(platform, path, binary) &&
      (program.isPath || !obstacleTo(program)) &&
      (platform !== "windows" || !conduct.usesShell);
    return [{ ...entry, isCurrent }];
  });
}
