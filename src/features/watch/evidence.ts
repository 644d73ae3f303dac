import type { Gathering } from "../../host/evidence.ts";
import { ancestors } from "../../host/paths.ts";
import { hookPrint } from "../../client/everyday_settings.ts";
import { ownSettingsFiles } from "../../client/session.ts";
import { mayHaveHooks } from "../../inventory/skills.ts";
import type { StoredEvidence } from "./last_look.ts";
import { pluginIdentity, type Sight } from "./sources.ts";
import type { Unchanged } from "./unchanged.ts";

/** What a look rests on: the files that it read, and what `earlier` says of those that it skipped. */
export function evidenceOf(
  gathering: Gathering,
  { inventory, skipped, known, isInFlux }: Sight,
  unchanged: Unchanged,
  earlier: StoredEvidence | undefined,
): Omit<StoredEvidence, "time" | "until" | "stores"> {
  const { session, skills, agents } = inventory;
  const pages = [...skills, ...agents];
  const roots = new Set(skipped.map(({ root }) => root));
  const unread = new Set(pages.map(({ file }) => file).filter((file) => unchanged.pages.has(file)));
  const wasSkipped = (path: string) =>
    unread.has(path) || ancestors(path).some((folder) => roots.has(folder));
  if (earlier) gathering.adopt(earlier, wasSkipped);
  return {
    settings: Object.fromEntries(
      ownSettingsFiles(session).map((path) => [path, hookPrint(session.host, path)]),
    ),
    plugins: known.filter(({ id }) => !isInFlux(pluginIdentity(id))),
    pluginPages: [
      ...new Set([
        ...pages.filter((page) => page.ownership.plugin && mayHaveHooks(page)).map(({ file }) =>
          file
        ),
        ...earlier?.pluginPages.filter(wasSkipped) ?? [],
      ]),
    ],
    ...gathering.evidence(),
  };
}
