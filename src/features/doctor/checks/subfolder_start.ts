import { copyKey } from "../../../client/handlers.ts";
import { counted } from "../../../text/words.ts";
import { type Hook, isLive } from "../../../inventory/model.ts";
import { type About, type Check, reasonCheck } from "../../check.ts";

const ABOUT: About = {
  id: "subfolder-start",
  group: "never-fires",
  severities: ["warning"],
  finds: "Hooks at the git root that a session in this subfolder does not load",
};

const keyOf = ({ event, matcher, handler }: Hook) =>
  `${event} ${matcher || "*"} ${copyKey(handler)}`;

export const subfolderStart: Check = {
  ...ABOUT,
  run(examination, earlier) {
    const { hooks } = examination.inventory;
    const isAtRoot = ({ reason }: Hook) => reason?.code === "not-start-folder";
    if (!hooks.some(isAtRoot)) return [];
    // Nothing is lost where this folder has the same hook from elsewhere.
    const running = new Set(hooks.filter(isLive).map(keyOf));
    return reasonCheck(
      ABOUT,
      (hook) => isAtRoot(hook) && !running.has(keyOf(hook)),
      (_, count) => ({
        severity: "warning",
        message: "A session that starts in this subfolder does not read the git root's settings: " +
          `${counted(count, "hook")} will not run.`,
        remedy: "Start Claude Code in the git root.",
      }),
    ).run(examination, earlier);
  },
};
