import { PROJECT } from "../lib/process.ts";
import type { Tree } from "../lib/tree.ts";

export const CASES_DIR = `${PROJECT}/tests/cases`;
export const PROMPT = "MAIN_PROMPT";

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/**
 * A small machine, and the hooks that the real client ran on it. docs/architecture.md has the
 * format.
 */
export interface Case extends Tree {
  about: string;
  args?: string[];
  /** The tools that need no permission, in place of the usual ones. */
  allowedTools?: string;
  /** The tool calls that answer each prompt. */
  script?: Record<string, ToolCall[]>;
  /** The skills and agents that the script calls. */
  invoked?: string[];
  /** One `Event[:Tool] id` for each run of a `mark id` hook. */
  fired?: string[];
  client?: string;
}

export function scriptOf({ script }: Case): Record<string, ToolCall[]> {
  return script ?? { [PROMPT]: [{ name: "Bash", input: { command: "echo hi" } }] };
}

export function readCase(path: string): Case {
  return JSON.parse(Deno.readTextFileSync(path));
}

export function savedCases(): string[] {
  return Array.from(Deno.readDirSync(CASES_DIR), ({ name }) => `${CASES_DIR}/${name}`).sort();
}
