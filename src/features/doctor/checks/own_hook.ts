import { actionText } from "../../../client/handlers.ts";
import { obstacleTo } from "../../../shell/analysis.ts";
import { mayBeOwnCommand, ownStart } from "../../../shell/own_command.ts";
import { type Hook, isLive } from "../../../inventory/model.ts";
import { type Check, type Examination, fieldPlace, type Observation } from "../check.ts";

/** The program that this hook starts, if it is hookwarden's own session-start hook. */
export function ownProgram(hook: Hook, { analyse, inventory }: Examination) {
  if (hook.event !== "SessionStart" || !mayBeOwnCommand(actionText(hook.handler))) return undefined;
  return ownStart(analyse(hook), inventory.session.host.binary())?.targets[0];
}

function movedBinary(hook: Hook, examination: Examination): Observation[] {
  const program = ownProgram(hook, examination);
  const context = examination.analyse(hook)?.context;
  if (!program || !context || obstacleTo(program, context) !== "missing") return [];
  const scope = hook.set.scope === "user" ? "" : ` --scope ${hook.set.scope}`;
  return [{
    severity: "error",
    message: "The registered hookwarden binary has moved or is gone, so its hook fails.",
    remedy: `Run \`hookwarden install${scope}\` to register this binary.`,
    at: fieldPlace(hook, "command"),
    hook,
  }];
}

export const ownHook: Check = {
  id: "own-hook",
  run(examination) {
    const own = examination.inventory.hooks.filter((hook) => ownProgram(hook, examination));
    if (own.some(isLive)) {
      return own.filter(isLive).flatMap((hook) => movedBinary(hook, examination));
    }
    const [hook] = own;
    return [
      hook
        ? {
          severity: "note",
          message:
            `hookwarden's session-start hook is registered, but off: ${hook.reason?.message}.`,
          remedy: `See \`hookwarden list ${hook.id}\`.`,
          at: hook.place,
          hook,
        }
        : {
          severity: "note",
          message: "hookwarden's session-start hook is not registered.",
          remedy: "Run `hookwarden install`.",
        },
    ];
  },
};
