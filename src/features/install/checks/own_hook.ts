import { findGitBash, shellFault } from "../../../client/hook_shell.ts";
import { obstacleTo } from "../../../shell/analysis.ts";
import { type Hook, isLive } from "../../../inventory/model.ts";
import { ownProgram } from "../../../inventory/own_hook.ts";
import { type About, type Check, type Examination, fieldPlace, type Finding } from "../../check.ts";

const ABOUT: About = {
  id: "own-hook",
  group: "installation",
  severities: ["note", "error"],
  finds: "hookwarden's hook is not registered or is off; an error when it cannot start",
};

function failureOf(hook: Hook, { analyse, inventory }: Examination): string | undefined {
  const { session, layers } = inventory;
  const gitBash = findGitBash(session, layers);
  const fault = shellFault(hook.handler, { host: session.host, gitBash });
  if (fault) return `hookwarden's hook cannot start: ${fault}.`;
  const program = ownProgram(hook, analyse, session);
  const context = analyse(hook)?.context;
  return program && context && obstacleTo(program, context) === "missing"
    ? "The registered hookwarden binary has moved or is gone, so its hook fails."
    : undefined;
}

function failing(hook: Hook, examination: Examination): Finding[] {
  const message = failureOf(hook, examination);
  if (!message) return [];
  const scope = hook.set.scope === "user" ? "" : ` --scope ${hook.set.scope}`;
  return [{
    severity: "error",
    message,
    remedy: `Run \`hookwarden install${scope}\` to register this binary.`,
    at: fieldPlace(hook, "command"),
    hook,
  }];
}

export const ownHook: Check = {
  ...ABOUT,
  run(examination) {
    const { inventory, analyse } = examination;
    const own = inventory.hooks.filter((hook) => ownProgram(hook, analyse, inventory.session));
    if (own.some(isLive)) {
      return own.filter(isLive).flatMap((hook) => failing(hook, examination));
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
