/** Turns findings into what the reports hold. */

import { kept } from "../../host/kept.ts";
import { asObject, type JsonObject } from "../../text/json.ts";
import { maskText, maskValue } from "../../text/mask.ts";
import { counted } from "../../text/words.ts";
import { quoted } from "../../text/quote.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { isLive } from "../../inventory/model.ts";
import { located, maskedAction } from "../../inventory/report.ts";
import { canDisable } from "../../inventory/switchable.ts";
import type { FileChange } from "../../change/change.ts";
import type { Fix, Safety, Severity } from "../check.ts";
import { type Examined, type Found, sourcesOf } from "./examine.ts";

/** One finding of `doctor`. Without `verbose` it holds no value from a settings file. */
export interface FindingReport {
  /** The id of the check that found it. */
  check: string;
  /** How much it matters. */
  severity: Severity;
  /** What is wrong, and its effect. */
  message: string;
  /** What to do about it. */
  remedy: string;
  /** The file that is responsible. */
  file?: string;
  /** The line in that file. */
  line?: number;
  /** The hook's id. */
  hook?: string;
  /** The installed plugin that it is in. */
  plugin?: string;
  /** The ids of all the hooks that have this fault, if a plugin or a script has it for several. */
  hooks?: string[];
  /** `--fix` mends it if this is `safe`, and `--fix --unsafe` in either case. */
  fixable?: Safety;
  /** With `verbose`: what the hook runs, masked. */
  action?: string;
  /** With `verbose`: the name or text at fault, masked. */
  detail?: string;
  /** With `verbose`: the corrected text, masked. */
  fix?: string;
  /** With `allFolders`: the folders that have it, unless that is all of them. */
  folders?: string[];
}

function fieldsText(to: JsonObject, from: JsonObject): string {
  const masked = asObject(maskValue(to));
  return Object.keys({ ...from, ...to }).flatMap((name) => {
    if (to[name] !== undefined) return `${JSON.stringify(name)}: ${JSON.stringify(masked[name])}`;
    return from[name] === undefined ? [] : `no ${JSON.stringify(name)}`;
  }).join(", ");
}

function changeText(change: FileChange): string {
  if (change.kind === "mode") return maskText(`chmod +x ${quoted(change.file)}`);
  if (change.kind === "rename") return `${JSON.stringify(change.to)}: [`;
  if (change.kind === "text") return `delete each trailing ${JSON.stringify(change.from)}`;
  return change.kind === "set" ? fieldsText(change.to, change.from) : `${change.kind} the hook`;
}

/** Thousands of findings can share one fix of as many changes. */
const fixTexts = new WeakMap<Fix, string>();

function fixText(fix: Fix): string {
  return kept(fixTexts, fix, () => [...new Set(fix.changes.map(changeText))].join("; "));
}

export function findingReport(found: Found, verbose = false): FindingReport {
  const { check, severity, message, remedy, at, hook, fixable, detail, fix } = found;
  const report = { check, severity, message, remedy, ...located(at), hook: hook?.id, fixable };
  return !verbose ? report : {
    ...report,
    action: hook && maskedAction(hook.handler),
    detail: detail && maskText(detail),
    fix: fix && fixText(fix),
  };
}

/** Those with a fix stay apart, since the report counts what `--fix` would mend. */
function isInScript({ hook, at, fixable }: Found): boolean {
  return !!hook && !!at && !fixable && at.file !== hook.set.document.file;
}

function installedPluginOf(inventory: Inventory, found: Found): string | undefined {
  const sources = found.hook ? [found.hook.set] : sourcesOf(inventory, found);
  const ids = new Set(sources.map(({ plugin }) => plugin?.isCached ? plugin.id : undefined));
  return ids.size === 1 ? [...ids][0] : undefined;
}

/** Offers to switch off the hooks at fault and no others, as far as they run and can be switched. */
function wayOut(inventory: Inventory, plugin: string, faulty: readonly Found[]): string {
  const ids = new Set(
    faulty.flatMap(({ hook, severity }) =>
      hook && severity !== "note" && isLive(hook) && canDisable(inventory, hook) ? hook.id : []
    ),
  );
  if (ids.size === 0) return "";
  const isWhole = ids.size > 1 &&
    inventory.hooks.every(({ id, set }) => set.plugin?.id !== plugin || ids.has(id));
  const command = `hookwarden disable ${isWhole ? `--plugin ${plugin}` : [...ids].join(" ")}`;
  return ` If you can do without ${ids.size > 1 ? "these hooks" : "the hook"}, run \`${command}\`.`;
}

/**
 * A fault in a script is reported once for all the hooks that run it. A user cannot mend an
 * installed plugin, so each of its faults is reported once too, with a way out, and its notes are
 * left to `verbose`.
 */
export function findingReports(
  { inventory, findings }: Examined,
  verbose?: boolean,
): FindingReport[] {
  const pluginOf = (found: Found) => installedPluginOf(inventory, found);
  const isAside = (found: Found) =>
    found.isAside || (found.severity === "note" && !found.isForUser && pluginOf(found));
  const shown = findings.filter((found) => verbose || !isAside(found));
  const groups = Map.groupBy(shown, (found, index) => {
    const plugin = pluginOf(found);
    const { check, severity, message, remedy, detail, at } = found;
    if (plugin) {
      return JSON.stringify([plugin, check, severity, message, found.isForUser && remedy]);
    }
    return isInScript(found)
      ? JSON.stringify([at, check, severity, message, remedy, detail])
      : index;
  });
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const [report, plugin] = [findingReport(first, verbose), pluginOf(first)];
    const ids = [...new Set(group.flatMap(({ hook }) => hook?.id ?? []))];
    if (!plugin && ids.length < 2) return report;
    if (!plugin) {
      return {
        ...report,
        message: `In ${counted(ids.length, "hook")}: ${first.message}`,
        hooks: ids,
      };
    }
    const forAuthor = `Update it with \`claude plugin update ${plugin}\`, or tell its author.` +
      `${wayOut(inventory, plugin, group)} The author's part: ${first.remedy}`;
    const share = ids.length > 1 ? `, in ${counted(ids.length, "hook")}` : "";
    return {
      ...report,
      message: `Plugin ${plugin}${share}: ${first.message}`,
      remedy: first.isForUser ? first.remedy : forAuthor,
      plugin,
      hooks: ids.length > 1 ? ids : undefined,
    };
  });
}

/** Counts what the report shows. Finding what those fixes would uncover takes an inventory for each round. */
export function mendableAmong(
  findings: readonly { fixable?: Safety }[],
): { safe: number; unsafe: number } {
  const fixable = findings.flatMap(({ fixable }) => fixable ?? []);
  return { safe: fixable.filter((safety) => safety === "safe").length, unsafe: fixable.length };
}
