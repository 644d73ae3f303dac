import { Failure } from "../host/errors.ts";
import { realOrGiven, statOf } from "../host/files.ts";
import { entriesOf } from "../host/folders.ts";
import { LIMITS } from "../host/limits.ts";
import { ancestors, below, child, isWithin } from "../host/paths.ts";
import { EVENTS } from "../client/events.ts";
import { ruleOf } from "../client/handlers.ts";
import { canonical } from "../client/json.ts";
import { readTrust } from "../client/projects.ts";
import type { Session } from "../client/session.ts";
import { takeInventory } from "../inventory/inventory.ts";
import { hostOf, type Item } from "./item.ts";
import { type Reach, reachFinder } from "./reach.ts";
import { projectItems } from "./sources.ts";

/** Something about an item that a reviewer should know. It is no verdict. */
export interface Fact {
  code:
    | "download-to-shell"
    | "sends-to-host"
    | "best-effort-if"
    | "outside-folder"
    | "not-followed";
  message: string;
}

export interface AuditedItem extends Item {
  reach: Reach;
  facts: Fact[];
  /** A headless session on this machine would run it with no prompt. */
  wouldRun: boolean;
}

export interface Audit {
  session: Session;
  isTrusted: boolean;
  items: AuditedItem[];
  notes: string[];
}

const NOT_SEARCHED = [".git", "node_modules"];

/** The subfolders with a `.claude` of their own, whose skills load once a file there is read. */
function nestedProjects({ host, cwd }: Session): string[] {
  const found: string[] = [];
  const queue = [cwd];
  for (const folder of queue) {
    if (queue.length > LIMITS.repositoryFolders) {
      throw new Failure(
        `Cannot audit ${cwd}: it has more than the limit of ${LIMITS.repositoryFolders} folders`,
      );
    }
    for (const { name, path, isFolder, isLink } of entriesOf(host, folder)) {
      if (isFolder && name === ".claude" && folder !== cwd) found.push(folder);
      if (isFolder && !isLink && !NOT_SEARCHED.includes(name)) queue.push(path);
    }
  }
  return found;
}

function factsAbout({ host, cwd }: Session, item: Item, reach: Reach): Fact[] {
  const facts: Fact[] = [];
  const add = (code: Fact["code"], message: string) => facts.push({ code, message });
  if (reach.runsDownload) add("download-to-shell", "It pipes a download to a shell.");
  for (const { path, runsDownload, leadsOutside } of reach.scripts) {
    const name = below(host.platform, cwd, path);
    if (runsDownload) add("download-to-shell", `${name} pipes a download to a shell.`);
    if (leadsOutside) add("outside-folder", `${name} is a link to a file outside this folder.`);
  }
  if (reach.isIncomplete) add("not-followed", "The files that it runs could not all be followed.");
  const target = hostOf(item);
  if (target) add("sends-to-host", `It sends data to ${target}.`);
  const { handler, hook } = item;
  if (
    hook && EVENTS.get(hook.event)?.guard && ruleOf(handler) && !handler.async && !item.inactive
  ) {
    const message = 'It can block, but leans on "if", which is best-effort. ' +
      'A hard boundary belongs in "permissions".';
    add("best-effort-if", message);
  }
  return facts;
}

/** Stands in for what a file outside the folder declares, of which nothing is shown. */
function withheld({ kind, identity, place: { file }, needsTrust, inactive }: Item): Item {
  return {
    kind,
    identity: canonical(["withheld", identity]),
    name: "outside file",
    when: "not shown",
    handler: {
      type: "unknown",
      command: "declared in a file outside this folder, which is not shown",
    },
    place: { file, line: 1 },
    needsTrust,
    inactive,
  };
}

/**
 * Finds everything in a repository that would start a program or send data. It runs nothing.
 * `searchesSubfolders` walks the whole tree for nested skills, which suits a repository, not a home.
 */
export async function auditFolder(given: Session, searchesSubfolders = true): Promise<Audit> {
  const { host, cwd } = given;
  // The user's own settings are left out: a repository can undo any switch in them.
  const session: Session = { ...given, flags: { settingSources: ["project", "local"] } };
  const inventory = await takeInventory(session, {
    trust: { covers: () => true, skipsDialog: () => true },
    visitedFolders: searchesSubfolders ? nestedProjects(session) : [],
  });
  const { top = cwd, main = cwd } = inventory.repository ?? {};
  const within = (folder: string, path: string) => isWithin(host.platform, folder, path);
  const isTrusted = readTrust(session).covers(cwd);
  const reachOf = reachFinder(inventory, cwd);
  const declared = await projectItems(inventory, top);
  if (declared.length > LIMITS.auditItems) {
    throw new Failure(
      `Cannot audit ${cwd}: it declares more than the limit of ${LIMITS.auditItems} items`,
    );
  }
  const byFile = Map.groupBy(declared, ({ place }) => place.file);
  const isOutside = new Map(
    [...byFile.keys()].map((file) => [file, !within(cwd, realOrGiven(host, file))]),
  );
  const items = declared
    .filter(({ place: { file }, hook }) =>
      (within(top, file) || within(main, file)) && hook?.reason?.code !== "not-start-folder"
    )
    .map((item) => isOutside.get(item.place.file) ? withheld(item) : item)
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
