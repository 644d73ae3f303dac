/** Writes the script of one generated hook. */

import { isStopEvent } from "../../src/client/protocol/event_rules.ts";
import type { JsonObject } from "../../src/text/json.ts";
import { TOOLS } from "./tools.ts";
import type { HookTraits, Traits } from "./traits.ts";

/** A hook in its case. */
export interface Placed extends HookTraits, Pick<Traits, "event" | "tool"> {
  /** Tells its words and its rewrite from those of the other hooks. */
  letter: string;
  delaySeconds: number;
}

export const TIMEOUT_SECONDS = 2;

/** When a background hook's words reach the model is a race, so they are not looked for. */
function word({ manner, letter }: Placed, name: string): string {
  return manner === "async" || manner === "printsAsync" ? name : `TOK_${letter}${name}`;
}

/** Each run of digits is made by the shell, inside the single quotes of `printed`. */
function long(hook: Placed, name: string, halfLength: number): string {
  return ["HEAD", "MIDDLE", "TAIL"].map((part) => word(hook, name + part))
    .join(` '$(printf %0${halfLength}d 0)' `);
}

function changed({ change }: Placed, whole: unknown): unknown {
  const isList = Array.isArray(whole);
  return {
    none: undefined,
    whole,
    extraKey: isList ? whole : { ...whole as object, note: "more" },
    partial: Object.fromEntries(Object.entries(whole as object).slice(1)),
    empty: {},
  }[change];
}

function fieldsOfEvent(hook: Placed): JsonObject {
  const { event, tool, answer, letter } = hook;
  const updatedInput = changed(hook, TOOLS[tool].input(letter));
  const why = answer === "bareDeny" || answer === "none" ? undefined : word(hook, "WHY");
  switch (event) {
    case "PreToolUse": {
      const names = { none: undefined, allow: "allow", ask: "ask", halt: "defer" };
      const permissionDecision = { ...names, deny: "deny", bareDeny: "deny" }[answer];
      return { permissionDecision, permissionDecisionReason: why, updatedInput };
    }
    case "PermissionRequest":
      return {
        decision: answer === "allow" || answer === "none"
          ? { behavior: "allow", updatedInput }
          : { behavior: "deny", message: why, interrupt: answer === "halt" || undefined },
      };
    case "PostToolUse": {
      const isLegacy = answer === "ask" || answer === "deny" && tool.startsWith("mcp__");
      const response = changed(hook, TOOLS[tool].response(word(hook, "OUTPUT")));
      return { [isLegacy ? "updatedMCPToolOutput" : "updatedToolOutput"]: response };
    }
    default:
      return {};
  }
}

function objectOf(hook: Placed): JsonObject {
  const { event } = hook;
  const reason = word(hook, "REASON");
  const specific = {
    additionalContext: {
      none: undefined,
      text: word(hook, "CONTEXT"),
      long: long(hook, "CONTEXT", 6000),
      empty: "",
      number: 1,
    }[hook.context],
    ...fieldsOfEvent(hook),
  };
  const another = event === "PostToolUse" ? "PreToolUse" : "PostToolUse";
  const hookEventName = { own: event, another, none: undefined }[hook.eventName];
  return {
    ...{
      none: {},
      block: { decision: "block", reason },
      bareBlock: { decision: "block" },
      approve: { decision: "approve", reason },
      deny: { decision: "deny", reason },
    }[hook.decision],
    ...{
      none: {},
      true: { continue: true },
      false: { continue: false, stopReason: word(hook, "STOP") },
    }[hook.continue],
    ...{
      none: {},
      message: { systemMessage: word(hook, "MESSAGE") },
      suppress: { suppressOutput: true },
      unknown: { note: word(hook, "NOTE") },
      misplaced: { permissionDecision: "deny", additionalContext: word(hook, "MISPLACED") },
      null: { systemMessage: null },
    }[hook.extra],
    ...JSON.stringify(specific) !== "{}" && { hookSpecificOutput: { hookEventName, ...specific } },
  };
}

function stdoutOf(hook: Placed): string | undefined {
  const json = JSON.stringify(objectOf(hook));
  return {
    none: undefined,
    text: word(hook, "STDOUT"),
    longText: long(hook, "STDOUT", 6000),
    json,
    pretty: JSON.stringify(objectOf(hook), null, 2),
    afterText: `${word(hook, "STDOUT")}\n${json}`,
    twice: `${json}\n${json}`,
    cut: json.slice(0, -1),
    unparsable: json.replace(/}$/, ",}"),
    inList: `[${json}]`,
  }[hook.stdout];
}

function printed(text: string | undefined, redirection = ""): string | undefined {
  return text && `printf '%s\\n' '${text}'${redirection}`;
}

export function scriptOf(hook: Placed): string {
  const stderr = {
    none: undefined,
    text: word(hook, "STDERR"),
    missingFile: `${word(hook, "STDERR")}: No such file or directory`,
    long: long(hook, "STDERR", 35_000),
  }[hook.stderr];
  const lines = [
    "#!/bin/sh",
    isStopEvent(hook.event) && `grep -q '"stop_hook_active":true' && exit 0`,
    hook.manner === "printsAsync" && printed('{"async":true}'),
    hook.delaySeconds > 0 && `sleep ${hook.delaySeconds}`,
    printed(stdoutOf(hook)),
    printed(stderr, " >&2"),
    hook.manner === "holdsOutput" && "sleep 4 &",
    { signal: "kill -TERM $$", timeout: "sleep 9" }[hook.ending as string] ??
      hook.ending.replace("exit", "exit "),
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
