import type { About } from "../../check.ts";
import { isToolEvent } from "../../../client/events.ts";
import { matches, parseMatcher } from "../../../client/matchers.ts";
import { subjectOf } from "../../../client/protocol/payloads.ts";
import { type Invocation, mentions } from "../../../shell/conduct/model.ts";
import { nameOf } from "../../../shell/launch.ts";
import type { Hook } from "../../../inventory/model.ts";
import { conductCheck } from "../conduct_check.ts";

const ABOUT: About = {
  id: "starts-claude",
  group: "misbehaves",
  severities: ["warning"],
  finds: "A hook that starts a `claude` session in which it fires again",
  spares:
    "a session with hooks off, and code that tests something first or sets a variable or folder for the child",
};

/** Tests that the child session passes just as its parent did. */
const HOLDS_IN_CHILD = /stop_hook_active|command -v|^cd /;

function startsSessionWithHooks({ args }: Invocation): boolean {
  const texts = args.map(({ text, value }) => value ?? text);
  return texts.some((text) => /^(-p|--print)$|^[^-].* /.test(text)) &&
    !/^[a-z-]+$/.test(texts[0]?.replace(/^-.*/, "") ?? "") &&
    !texts.some((text) =>
      /^--(bare|safe-mode|restricted|settings|setting-sources)\b|^"?\$\{?(@|\w*(ARGS|FLAGS|OPTS))/i
        .test(text)
    );
}

function firesInChild({ event, matcher, when }: Hook): boolean {
  const sample = subjectOf(event)?.[1] ?? "";
  return !when && /^(Session(Start|End)|Stop|UserPromptSubmit|P(re|ost)ToolUse)$/.test(event) &&
    (isToolEvent(event) || !!matches(event, parseMatcher(event, matcher), sample));
}

export const startsClaude = conductCheck(ABOUT, (conduct, hook, { inventory }) => {
  const spot = conduct.steps.find((step) =>
    nameOf(step.program) === "claude" && startsSessionWithHooks(step) && !step.hasOwnVariables &&
    step.guards.every(({ text }) => HOLDS_IN_CHILD.test(text)) &&
    (step.folder === inventory.session.cwd || !hook.set.isFromProject)
  );
  return spot && firesInChild(hook) && !mentions(conduct, /CLAUDE_CONFIG_DIR|CLAUDE_CODE_SIMPLE/) &&
    {
      severity: "warning",
      message:
        "It starts `claude` with hooks on, so that session runs this hook and starts another.",
      remedy: `Give it --settings '{"disableAllHooks": true}'.`,
      spot,
    };
});
