import { asText } from "../text/json.ts";
import { actionText } from "../client/handlers.ts";
import type { HookReport } from "../inventory/report.ts";
import type { Screen } from "./screen.ts";

export function sourceLabel({ scope, name }: { scope: string; name?: string }): string {
  return name ? `${scope} ${name}` : scope;
}

/** What a hook does, with its type in front unless it is a command. */
export function actionLabel({ handler }: HookReport): string {
  const action = actionText(handler);
  if (handler.type === "command") return action;
  return `[${asText(handler.type) ?? "no type"}] ${action}`;
}

/** Names a hook in two lines, for a list of a few. */
export function drawHookBriefly(screen: Screen, hook: HookReport): void {
  const { id, event, source } = hook;
  screen.line(
    "  ",
    ["cyan", id],
    `  ${event}  `,
    screen.rest(13 + event.length, actionLabel(hook)),
  );
  screen.line(" ".repeat(11), ["dim", `${sourceLabel(source)}, ${screen.place(source)}`]);
}
