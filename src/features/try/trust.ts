import { realOrGiven } from "../../host/files.ts";
import { isWithin } from "../../host/paths.ts";
import { OPEN, type Reach } from "../../shell/reach/model.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { Hook, SettingsFile } from "../../inventory/model.ts";
import { isInRepository } from "../../inventory/runnables/survey.ts";

/** What `try` may run, and with which settings, in a folder. */
export interface Permit {
  /** The settings whose `env` and options hooks get. */
  layers: readonly SettingsFile[];
  /** Why a hook must not run, if so. */
  refusalOf(hook: Hook): string | undefined;
}

const RUNS_THE_FOLDER: readonly string[] = [OPEN.tests, OPEN.build, OPEN.packages];

/** A hook of the user's can run a repository's code as surely as one of the repository's own. */
export async function permitFor(inventory: Inventory, isTrustGiven = false): Promise<Permit> {
  const { session, repository, trust } = inventory;
  const { host, cwd, configDir, home } = session;
  if (isTrustGiven) return { layers: inventory.layers, refusalOf: () => undefined };
  if (trust.skipsDialog()) {
    const isForeign = ({ set, place }: Hook) =>
      set.isFromProject && !!session.flags.addDirs && !isInRepository(inventory, place.file);
    const refusal = "It comes from an added folder, which trust in this one does not cover";
    return { layers: inventory.layers, refusalOf: (hook) => isForeign(hook) ? refusal : undefined };
  }
  const top = repository?.top ?? cwd;
  // A start at home, or above it, must not make the user's own files a stranger's.
  const holdsHome = isWithin(host.platform, top, realOrGiven(host, home));
  const isInFolder = (path: string) =>
    [path, realOrGiven(host, path)].some((one) => isWithin(host.platform, top, one)) &&
    !(holdsHome && isWithin(host.platform, configDir, path));
  const layers = inventory.layers.filter((layer) =>
    !layer.isFromProject && !isInFolder(layer.document.file)
  );
  const { reachFinder } = await import("../../inventory/runnables/reach.ts");
  const { hookItem } = await import("../../inventory/runnables/item.ts");
  const finders = [
    reachFinder({ ...inventory, layers }),
    reachFinder({ ...inventory, layers }, top),
  ];
  return {
    layers,
    refusalOf(hook) {
      if (hook.set.isFromProject || isInFolder(hook.place.file)) {
        return "It comes from this folder, which the client does not trust";
      }
      const reaches = finders.map((reachOf) => reachOf(hookItem(hook)));
      if (
        reaches.some(({ scripts }) =>
          scripts.some(({ path, isMissing }) => !isMissing && isInFolder(path))
        )
      ) {
        return "It reaches a file in this folder, which the client does not trust";
      }
      const runsOwnCode = ({ open }: Reach) =>
        open.some((cause) => RUNS_THE_FOLDER.includes(cause));
      return reaches.some((reach) => reach.isIncomplete || runsOwnCode(reach))
        ? "It may reach a file in this folder, which the client does not trust"
        : undefined;
    },
  };
}
