import type { ClientFlags } from "../client/session.ts";
import type { HookReport } from "../inventory/report.ts";
import { explain } from "../features/doctor.ts";
import type { ExplainReport, ExplainRequest } from "../features/doctor/explain.ts";
import { type CommonFlags, EXIT, present } from "./common.ts";
import { SEVERITIES } from "./doctor.ts";
import { sourceLabel } from "./hook_lines.ts";
import { explanationOf, STATUSES } from "./list_view.ts";
import type { Screen } from "./screen.ts";

function drawHook(screen: Screen, hook: HookReport): void {
  const { id, event, matcher, source, status, handler, unknownFields, uncertain } = hook;
  const label = (name: string) => ["dim", name.padEnd(11)] as const;
  screen.line(label("id"), ["cyan", id]);
  screen.line(label("name"), hook.name);
  screen.line(label("event"), event);
  if (matcher) screen.line(label("matcher"), matcher);
  screen.line(label("source"), sourceLabel(source));
  screen.line(label("file"), screen.place(source));
  screen.line(label("status"), [STATUSES[status][0], status]);
  const explanation = explanationOf(hook);
  if (explanation) screen.paragraph(label(""), explanation);
  if (uncertain) screen.paragraph(label("uncertain"), uncertain);
  if (unknownFields) screen.paragraph(label("unknown"), unknownFields.join(", "));
  JSON.stringify(handler, null, 2).split("\n")
    .forEach((line, index) => screen.line(label(index === 0 ? "handler" : ""), line));
}

function drawFinding(
  screen: Screen,
  { severity, check, message, remedy, detail, fix }: ExplainReport["findings"][number],
): void {
  screen.gap();
  screen.line(SEVERITIES[severity], `  ${check}`);
  screen.paragraph("  ", message);
  screen.paragraph("  → ", remedy);
  if (detail) screen.line("    ", detail);
  if (fix) screen.line("    ", ["green", fix]);
}

/** `list ID`: one hook in full, with what doctor has to say about it. */
export async function showHook(
  request: CommonFlags & ExplainRequest,
  flags: ClientFlags,
): Promise<number> {
  await present(explain, request, (screen, { hooks, findings }) => {
    for (const hook of hooks) {
      screen.gap();
      drawHook(screen, hook);
    }
    for (const finding of findings) drawFinding(screen, finding);
  }, flags);
  return EXIT.fine;
}
