import type { Outcome } from "../client/protocol/result.ts";

/** How a run ended, in the word that `try` and `log` both show. */
export function outcomeWord(
  { outcome, exitCode }: { outcome: Outcome; exitCode?: number },
): string {
  if (outcome === "failed" && exitCode) return `exit ${exitCode}`;
  return outcome === "background" ? "async" : outcome;
}
