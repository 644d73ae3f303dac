import type { JsonObject } from "../text/json.ts";
import { actionText } from "../client/handlers.ts";
import type { Session } from "../client/session.ts";
import { analyseAsWritten, type Analysis, type Target } from "../shell/analysis.ts";
import { mayBeOwnCommand, ownStart } from "../shell/own_command.ts";
import type { Analyser } from "./analyses.ts";
import type { Hook } from "./model.ts";
import { shellContextOf } from "./shell_context.ts";

/** Our command is ours even on a machine whose shell would not understand it. */
export function readOwnCommand(handler: JsonObject, session: Session): Analysis | undefined {
  return analyseAsWritten(handler, shellContextOf({ session, layers: [] }));
}

/** The program that this hook starts, if it is one of hookwarden's own session hooks. */
export function ownProgram(hook: Hook, analyser: Analyser, session: Session): Target | undefined {
  if (!mayBeOwnCommand(hook.event, actionText(hook.handler))) return undefined;
  const analysis = analyser(hook) ?? readOwnCommand(hook.handler, session);
  return ownStart(hook.event, analysis, session.host.binary())?.targets[0];
}
