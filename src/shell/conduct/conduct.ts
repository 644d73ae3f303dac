import type { JsonObject } from "../../text/json.ts";
import type { Occasion } from "../../code/facts.ts";
import type { ShellContext } from "../model.ts";
import { contextFor, followHandler } from "./command.ts";
import { enter } from "./enter.ts";
import type { Conduct } from "./model.ts";

/** Follows a `command` handler through the scripts that it starts and sources. Nothing is run. */
export function conductOf(
  handler: JsonObject,
  machine: ShellContext,
  occasion: Occasion,
): Conduct | undefined {
  const context = contextFor(handler, machine);
  const whole = context && followHandler(handler, context, occasion, enter);
  if (!context || whole) return whole;
  // The scripts are past the limits, but the command itself can still be checked.
  const own = followHandler(handler, context, occasion);
  return own && { ...own, gaps: own.gaps.map((gap) => ({ ...gap, cause: "too-long" })) };
}
