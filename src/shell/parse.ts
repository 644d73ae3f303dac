import { parse, type ParsedScript } from "unbash";
import { once } from "../host/cached.ts";
import type { Host } from "../host/host.ts";

/**
 * Parses shell text, and with a host only once. Faults are in the result's `errors`. Nesting that
 * the parser does not bound ends in a stack overflow, here or when a word's parts are first read,
 * so a caller must `attempt` its whole walk.
 */
export function parseShell(text: string, host?: Host): ParsedScript {
  return host ? once(host, `shell ${text}`, () => parse(text)) : parse(text);
}
