import { actionText } from "../client/handlers.ts";
import type { Session } from "../client/session.ts";
import type { Target } from "../shell/analysis.ts";
import { mayBeOwnCommand, ownStart } from "../shell/own_command.ts";
import type { Analyser } from "./analyses.ts";
import type { Hook } from "./model.ts";

/** The program that this hook starts, if it is hookwarden's own session hook. */
export function ownProgram(hook: Hook, analyse: Analyser, { host }: Session): Target | undefined {
  if (hook.event !== "SessionStart" || !mayBeOwnCommand(actionText(hook.handler))) return undefined;
  return ownStart(analyse(hook), host.binary())?.targets[0];
}
