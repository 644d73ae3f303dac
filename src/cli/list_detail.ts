import { attempt } from "../host/errors.ts";
import { asObject } from "../text/json.ts";
import { maskText, maskValue } from "../text/mask.ts";
import type { Inventory } from "../inventory/inventory.ts";
import { hooksWithId } from "../inventory/lookup.ts";
import type { Hook } from "../inventory/model.ts";
import { hookReport, listReport } from "../inventory/report.ts";
import { CHECKS } from "../features/doctor/checks.ts";
import { fieldText } from "../features/doctor/corrections.ts";
import { chooseChecks, findingOf, observe, type Observed } from "../features/doctor/diagnose.ts";
import { withCandidates } from "./candidates.ts";
import { EXIT } from "./common.ts";
import { SEVERITIES } from "./doctor.ts";
import { sourceLabel } from "./hook_lines.ts";
import { explanationOf, STATUSES } from "./list_view.ts";
import { type Screen, show, showJson } from "./screen.ts";

function drawHook(screen: Screen, hook: Hook): void {
  const { id, event, matcher, source, status, handler, unknownFields, uncertain } = hookReport(
    hook,
  );
  const label = (name: string) => ["dim", name.padEnd(11)] as const;
  screen.line(label("id"), ["cyan", id]);
  screen.line(label("event"), event);
  if (matcher) screen.line(label("matcher"), matcher);
  screen.line(label("source"), sourceLabel(source));
  screen.line(label("file"), screen.place(source));
  screen.line(label("status"), [STATUSES[status][0], status]);
  const explanation = explanationOf(screen, hook);
  if (explanation) screen.paragraph(label(""), explanation);
  if (uncertain) screen.paragraph(label("uncertain"), uncertain);
  if (unknownFields) screen.paragraph(label("unknown"), unknownFields.join(", "));
  JSON.stringify(handler, null, 2).split("\n")
    .forEach((line, index) => screen.line(label(index === 0 ? "handler" : ""), line));
}

function drawFinding(screen: Screen, { severity, check, message, remedy, fix }: Observed): void {
  screen.gap();
  screen.line(SEVERITIES[severity], `  ${check}`);
  screen.paragraph("  ", message);
  screen.paragraph("  → ", remedy);
  if (fix) screen.line("    ", ["green", fix]);
}

/**
 * Hides secrets in corrected text. Its quotes are escaped as JSON, so each string is masked alone.
 */
function maskedFix(fix: string): string {
  const whole = attempt<unknown>(() => JSON.parse(fix));
  if (whole) return JSON.stringify(maskValue(whole));
  const fields = attempt<unknown>(() => JSON.parse(`{${fix}}`));
  if (!fields) return maskText(fix);
  return Object.entries(asObject(maskValue(fields))).map(([name, value]) => fieldText(name, value))
    .join(", ");
}

/** `list ID`: one hook in full, with what doctor has to say about it. */
export function showHook(inventory: Inventory, id: string, asJson: boolean): Promise<number> {
  const { session } = inventory;
  return withCandidates(session, async () => {
    const hooks = hooksWithId(inventory.hooks, id);
    const checks = attempt(() => chooseChecks(session, [])) ?? CHECKS.map((check) => check.id);
    const isAboutIt = ({ hook, at }: Observed) =>
      hook?.id === hooks[0].id ||
      hooks.some(({ reason }) =>
        at && reason?.at?.file === at.file && reason.at.line === at.line &&
        reason.code !== "identical-copy"
      );
    const observed = (await observe(inventory, checks)).filter(isAboutIt)
      .map((found) => ({ ...found, fix: found.fix && maskedFix(found.fix) }));
    if (asJson) {
      const findings = observed.map((found) => ({ ...findingOf(found), fix: found.fix }));
      showJson({ ...listReport(inventory, hooks), findings });
    } else {
      show(session, (screen) => {
        for (const hook of hooks) {
          screen.gap();
          drawHook(screen, hook);
        }
        for (const found of observed) drawFinding(screen, found);
      });
    }
    return EXIT.fine;
  });
}
