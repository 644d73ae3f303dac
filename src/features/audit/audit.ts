import { statOf } from "../../host/files.ts";
import { ancestors, below, child } from "../../host/paths.ts";
import { EVENTS } from "../../client/events.ts";
import { ruleOf } from "../../client/handlers.ts";
import { readTrust } from "../../client/projects.ts";
import type { Session } from "../../client/session.ts";
import type { Note } from "../../inventory/model.ts";
import { hostOf, type Item } from "../../inventory/runnables/item.ts";
import type { Reach } from "../../inventory/runnables/reach.ts";
import { surveyFolder } from "../../inventory/runnables/survey.ts";

/** A note on an item, for its reviewer. It is no verdict. */
type ItemNote = Note<
  "download-to-shell" | "sends-to-host" | "best-effort-if" | "outside-folder" | "not-followed"
>;

export interface AuditedItem extends Item {
  reach: Reach;
  facts: ItemNote[];
  /** A headless session on this machine would run it with no prompt. */
  wouldRun: boolean;
}

export interface Audit {
  session: Session;
  isTrusted: boolean;
  items: AuditedItem[];
  notes: string[];
}

function factsAbout({ host, cwd }: Session, item: Item, reach: Reach): ItemNote[] {
  const facts: ItemNote[] = [];
  const add = (code: ItemNote["code"], message: string) => facts.push({ code, message });
  if (reach.runsDownload) add("download-to-shell", "It pipes a download to a shell.");
  for (const { path, runsDownload, leadsOutside } of reach.scripts) {
    const name = below(host.platform, cwd, path);
    if (runsDownload) add("download-to-shell", `${name} pipes a download to a shell.`);
    if (leadsOutside) add("outside-folder", `${name} is a link to a file outside this folder.`);
  }
  if (reach.isIncomplete) add("not-followed", "The files that it runs could not all be followed.");
  const target = hostOf(item);
  if (target) add("sends-to-host", `It sends data to ${target}.`);
  const { hook } = item;
  if (
    hook && EVENTS.get(hook.event)?.guard && ruleOf(hook.handler) && !hook.handler.async &&
    !item.inactive
  ) {
    const message = 'It can block, but leans on "if", which is best-effort. ' +
      'A hard boundary belongs in "permissions".';
    add("best-effort-if", message);
  }
  return facts;
}

/** Says of each item in a repository what it reaches, and whether it would run here unasked. */
export async function auditFolder(given: Session): Promise<Audit> {
  const { session, top, items: declared, reachOf } = await surveyFolder(given);
  const { host, cwd } = session;
  const isTrusted = readTrust(session).covers(cwd);
  const items = declared
    .map((item): AuditedItem => {
      const reach = reachOf(item);
      const wouldRun = !item.inactive && (isTrusted || !item.needsTrust);
      return { ...item, reach, facts: factsAbout(session, item, reach), wouldRun };
    });
  const hasServersAbove = ancestors(top).slice(1).some((folder) =>
    statOf(host, child(folder, ".mcp.json"))
  );
  const notes = hasServersAbove
    ? ["A folder above this one has a .mcp.json. Its servers start too, and are not shown."]
    : [];
  return { session, isTrusted, items, notes };
}
