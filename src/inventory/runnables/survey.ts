import { uncached } from "../../host/cached.ts";
import { Failure } from "../../host/errors.ts";
import { realOrGiven } from "../../host/files.ts";
import { entriesOf } from "../../host/folders.ts";
import { LIMITS } from "../../host/limits.ts";
import { isWithin } from "../../host/paths.ts";
import { canonical } from "../../text/json.ts";
import type { Session } from "../../client/session.ts";
import { takeInventory } from "../inventory.ts";
import type { Item } from "./item.ts";
import { type Reach, reachFinder } from "./reach.ts";
import { projectItems } from "./sources.ts";

/** What a repository declares, whether or not this machine trusts it. */
export interface Survey {
  session: Session;
  /** The top of the repository, or the folder itself outside one. */
  top: string;
  items: Item[];
  reachOf(item: Item): Reach;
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
    for (const { name, path, isFolder, isLink } of entriesOf(uncached(host), folder)) {
      if (isFolder && name === ".claude" && folder !== cwd) found.push(folder);
      if (isFolder && !isLink && !NOT_SEARCHED.includes(name)) queue.push(path);
    }
  }
  return found;
}

/** Stands in for what a file outside the folder declares, of which nothing is shown. */
function withheld({ kind, identity, place: { file }, needsTrust, inactive }: Item): Item {
  return {
    kind,
    identity: canonical(["withheld", identity]),
    name: "outside file",
    when: "not shown",
    action: {
      type: "unknown",
      words: "declared in a file outside this folder, which is not shown",
    },
    place: { file, line: 1 },
    needsTrust,
    inactive,
  };
}

/**
 * Finds everything in a repository that would start a program or send data. It runs nothing.
 * `searchesSubfolders` walks the tree for nested skills, which suits a repository, not a home.
 */
export async function surveyFolder(given: Session, searchesSubfolders = true): Promise<Survey> {
  const { host, cwd } = given;
  // The user's own settings are left out: a repository can undo any switch in them.
  const session: Session = {
    ...given,
    flags: { settingSources: ["project", "local"] },
  };
  const inventory = await takeInventory(session, {
    trust: { covers: () => true, skipsDialog: () => true },
    visitedFolders: searchesSubfolders ? nestedProjects(session) : [],
  });
  const { top = cwd, main = cwd } = inventory.repository ?? {};
  const within = (folder: string, path: string) => isWithin(host.platform, folder, path);
  const declared = await projectItems(inventory, top);
  if (declared.length > LIMITS.auditItems) {
    throw new Failure(
      `Cannot audit ${cwd}: it declares more than the limit of ${LIMITS.auditItems} items`,
    );
  }
  const files = new Set(declared.map(({ place }) => place.file));
  const outside = new Set([...files].filter((file) => !within(cwd, realOrGiven(host, file))));
  const items = declared
    .filter(({ place: { file }, hook }) =>
      (within(top, file) || within(main, file)) && hook?.reason?.code !== "not-start-folder"
    )
    .map((item) => outside.has(item.place.file) ? withheld(item) : item);
  return { session, top, items, reachOf: reachFinder(inventory, cwd) };
}
