import { asText } from "../text/json.ts";
import type { Hook } from "../inventory/model.ts";
import { maskedAction } from "../inventory/report.ts";
import type { Screen } from "./screen.ts";

export function sourceLabel({ scope, name }: { scope: string; name?: string }): string {
  return name ? `${scope} ${name}` : scope;
}

/** What a hook does, with its type in front unless it is a command. */
export function actionLabel({ handler }: Hook): string {
  const action = maskedAction(handler);
  if (handler.type === "command") return action;
  return `[${asText(handler.type) ?? "no type"}] ${action}`;
}

/** Names a hook in two lines, for a list of a few. */
export function drawHookBriefly(screen: Screen, hook: Hook): void {
  const { id, event, place, set } = hook;
  screen.line(
    "  ",
    ["cyan", id],
    `  ${event}  `,
    screen.rest(13 + event.length, actionLabel(hook)),
  );
  screen.line(" ".repeat(11), ["dim", `${sourceLabel(set)}, ${screen.place(place)}`]);
}
