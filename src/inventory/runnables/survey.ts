import { Failure } from "../../host/errors.ts";
import { realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import { below, child, isWithin } from "../../host/paths.ts";
import { canonical } from "../../text/json.ts";
import { ALL_TRUSTED } from "../../client/projects.ts";
import type { Session } from "../../client/session.ts";
import type { Reach } from "../../shell/reach/model.ts";
import { type Inventory, takeInventory } from "../inventory.ts";
import type { Settings } from "../model.ts";
import { checkoutItems } from "./checkout.ts";
import { projectItems } from "./contents.ts";
import { type Item, unknownItem } from "./item.ts";
import { reachFinder } from "./reach.ts";
import { serverFileItems } from "./servers.ts";
import { subfolderInventory } from "./subfolder.ts";
import { walkRepository } from "./walk.ts";

export type Reached = Item & { reach: Reach };

/** Stands in for what a file outside the folder declares, of which nothing is shown. */
function withheld(
  { kind, identity, place: { file }, needsTrust, needsInstall, stopped, isInert }: Item,
): Item {
  return {
    kind,
    identity: canonical(["withheld", identity]),
    name: "outside file",
    when: "not shown",
    action: { type: "rules", rules: "declared in a file outside this folder, which is not shown" },
    place: { file, line: 1 },
    needsTrust,
    needsInstall,
    stopped,
    isInert,
  };
}

function joined(a: Reach, b: Reach): Reach {
  const known = new Set(a.scripts.map(({ path }) => path));
  return {
    ...a,
    scripts: a.scripts.concat(b.scripts.filter(({ path }) => !known.has(path))),
    open: [...new Set([...a.open, ...b.open])],
    isIncomplete: a.isIncomplete || b.isIncomplete,
  };
}

type Finder = ReturnType<typeof reachFinder>;

/** Gives each item its reach inside `folder`, in each of the sessions that may run it. */
export function withReach(
  items: readonly Item[],
  folder: string,
  sessions: readonly [Settings, ...Settings[]],
): Reached[] {
  const finders = sessions.map((settings) => reachFinder(settings, folder));
  return reachedBy(finders, items, sessions[0].session.host, folder);
}

function reachedBy(
  finders: readonly Finder[],
  items: readonly Item[],
  host: Host,
  folder: string,
): Reached[] {
  return items.map((item) => {
    const { action, values = [], isInert, place } = item;
    const actions = isInert
      ? [{ type: "rules", rules: "" } as const]
      : [action, ...values.map((value) => ({ type: "value", value } as const))];
    const reach = finders.flatMap((reachOf) =>
      actions.map((action) => reachOf({ ...item, action }))
    ).reduce(joined);
    if (isWithin(host.platform, folder, realOrGiven(host, place.file))) return { ...item, reach };
    return { ...withheld(item), reach: { ...reach, programs: [] } };
  });
}

/** A package's own settings are nobody's choice here, and no session starts among them. */
function isStrayInPackage({ kind, isInert, place }: Item): boolean {
  return (kind === "grant" || !!isInert) && /\/node_modules\/.*\.json$/.test(place.file);
}

/** What a subfolder adds: its skills once a file in it is read, the rest to a session that starts there. */
async function subfolderItems(
  root: Inventory,
  fromRoot: Finder,
  folder: string,
  isPlugin: boolean,
): Promise<Reached[]> {
  const { host, cwd } = root.session;
  const isOwn = (file: string) =>
    isWithin(host.platform, child(folder, ".claude"), file) ||
    (!isPlugin && file === child(folder, ".mcp.json"));
  const inventory = await subfolderInventory(root, folder, isOwn);
  const skills = child(folder, ".claude/skills");
  const where = `, in a session that starts in ${below(host.platform, cwd, folder)}`;
  const items = (await projectItems(inventory, isOwn)).filter((item) => !isStrayInPackage(item))
    .map((item) =>
      isWithin(host.platform, skills, item.place.file) ? item : { ...item, when: item.when + where }
    );
  return reachedBy([reachFinder(inventory, cwd), fromRoot], items, host, cwd);
}

/** Of items that are the same and stand in the same place, the first. */
function distinct(items: readonly Reached[]): Reached[] {
  const seen = new Set<string>();
  return items.filter(({ identity, place, hook }) => {
    const key = `${place.file}:${place.line} ${identity}`;
    return hook || (!seen.has(key) && seen.add(key));
  });
}

/** Whether a file is the repository's, which includes a worktree's main checkout. */
export function isInRepository(
  { session: { host, cwd }, repository }: Settings,
  file: string,
): boolean {
  return [repository?.top ?? cwd, repository?.main ?? cwd].some((folder) =>
    isWithin(host.platform, folder, file)
  );
}

/** Finds everything that a repository declares, whether or not this machine trusts it. It runs nothing. */
export async function surveyRepository(given: Session): Promise<{ top: string; items: Reached[] }> {
  const { host, cwd } = given;
  // The user's own settings are left out: a repository can undo any restriction in them.
  const session: Session = { ...given, flags: { settingSources: ["project", "local"] } };
  const root = await takeInventory(session, { trust: ALL_TRUSTED });
  const walk = walkRepository(host, cwd);
  const loaded = new Set(
    root.plugins.filter(({ isFromProject }) => isFromProject).map((plugin) => plugin.root),
  );
  const checkout = await checkoutItems(root, [...new Set([cwd, ...walk.checkouts])], loaded);
  const atRoot = [
    await projectItems(root, (file) => isInRepository(root, file)),
    checkout.items,
    serverFileItems(host, "lsp-server", child(cwd, ".lsp.json"), { needsTrust: true }),
    walk.unread.map(({ folder, cause }) =>
      unknownItem({ file: folder, line: 1 }, cause, { needsTrust: false })
    ),
  ].flat();
  // The start folder's own `.mcp.json` may be its plugin's too, and then has that plugin's root.
  const rooted = (item: Item) =>
    checkout.roots.has(cwd) && item.kind === "mcp-server" ? { set: { root: cwd }, ...item } : item;
  const assertWithinLimit = (count: number) => {
    if (count <= LIMITS.auditItems) return;
    throw new Failure(
      `Cannot audit ${cwd}: it declares more than the limit of ${LIMITS.auditItems} items`,
    );
  };
  assertWithinLimit(atRoot.length);
  const fromRoot = reachFinder(root, cwd);
  const items = reachedBy([fromRoot], atRoot.map(rooted), host, cwd);
  for (const folder of walk.projects) {
    for (const item of await subfolderItems(root, fromRoot, folder, checkout.roots.has(folder))) {
      items.push(item);
    }
    assertWithinLimit(items.length);
  }
  return { top: root.repository?.top ?? cwd, items: distinct(items) };
}
