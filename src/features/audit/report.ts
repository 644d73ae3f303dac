import { shortHash } from "../../text/hash.ts";
import { maskText } from "../../text/mask.ts";
import { fromCwd } from "../../client/session.ts";
import type { NoteReport } from "../../inventory/report.ts";
import { type ItemKind, shownAction } from "../../inventory/runnables/item.ts";
import type { BaselineRequest } from "../../state/snapshots/format.ts";
import { answer, type Operation } from "../../change/operation.ts";
import { type Audit, type AuditedItem, auditFolder } from "./audit.ts";
import { coveredBy } from "./baseline.ts";

const SAFE_FLAG = "--setting-sources user";

/** One thing that the repository would run. */
export interface ItemReport {
  /** For a hook, the id that `list` shows. */
  id: string;
  /** The kind of thing. */
  kind: ItemKind;
  /** The event, server, setting or skill. */
  name: string;
  /** When it runs, in words. */
  when: string;
  /** The command, URL or value, with token-like text masked. */
  action: string;
  /** The file that declares it. */
  file: string;
  /** The line in that file, counted from 1. */
  line: number;
  /** The files in the folder that it runs, directly or through other scripts. */
  scripts: string[];
  /** The programs that its command starts, as the shell parses it. Masking cannot hide one here. */
  programs: string[];
  /** What a reviewer should know about it. */
  facts: NoteReport[];
  /** It runs only once the folder is trusted. */
  needsTrust: boolean;
  /** It would run with no prompt. */
  wouldRun: boolean;
  /** Why it would not run even in a trusted folder. */
  inactive?: string;
  /** Whether the baseline has it, unchanged. Absent without a baseline. */
  inBaseline?: boolean;
}

/** What `audit` gives. */
export interface AuditReport {
  /** The version of this shape. */
  schema: 1;
  /** The folder that was audited. */
  folder: string;
  /** Whether the client trusts that folder. */
  trusted: boolean;
  /** Everything found, whether or not it would run. */
  items: ItemReport[];
  /** How many items would run and are not in the baseline. */
  unreviewed: number;
  /** Sentences that bear on the whole audit. */
  notes: string[];
  /** The client's flag that stops all of it. */
  safeFlag: string;
}

/** `covered` holds the items that a baseline vouches for, when one was given. */
function auditReport(audit: Audit, covered?: ReadonlySet<AuditedItem>): AuditReport {
  const items = audit.items.map((item): ItemReport => ({
    id: shortHash(item.identity),
    kind: item.kind,
    name: maskText(item.name),
    when: maskText(item.when),
    action: shownAction(item.action),
    file: item.place.file,
    line: item.place.line,
    scripts: item.reach.scripts.filter(({ isMissing }) => !isMissing).map(({ path }) => path),
    programs: item.reach.programs.map(maskText),
    facts: item.facts,
    needsTrust: item.needsTrust,
    wouldRun: item.wouldRun,
    inactive: item.inactive,
    inBaseline: covered?.has(item),
  }));
  return {
    schema: 1,
    folder: audit.session.cwd,
    trusted: audit.isTrusted,
    items,
    unreviewed: items.filter(({ wouldRun, inBaseline }) => wouldRun && !inBaseline).length,
    notes: audit.notes,
    safeFlag: SAFE_FLAG,
  };
}

/** Finds what a repository would run with no prompt. It runs nothing. */
export const audit: Operation<BaselineRequest, AuditReport> = async ({ session }, { baseline }) => {
  const audited = await auditFolder(session);
  const covered = baseline === undefined
    ? undefined
    : await coveredBy(audited, fromCwd(session, baseline));
  return answer(auditReport(audited, covered));
};
