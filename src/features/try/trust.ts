import type { Inventory } from "../../inventory/inventory.ts";
import type { Hook, SettingsFile } from "../../inventory/model.ts";

/** What `try` may run, and with which settings, in a folder. */
export interface Permit {
  /** The settings whose `env` and options hooks get. */
  layers: readonly SettingsFile[];
  /** Why a hook must not run, if so. Call it inside `whenLoaded`. */
  refusalOf(hook: Hook): string | undefined;
}

/** The code that follows a command to its files is large, and loads only where it is needed. */
export async function permitFor(inventory: Inventory, isTrustGiven = false): Promise<Permit> {
  const { session, layers, trust } = inventory;
  if (!isTrustGiven && !trust.skipsDialog()) {
    return (await import("./untrusted.ts")).untrustedPermit(inventory);
  }
  if (isTrustGiven || !session.flags.addDirs) return { layers, refusalOf: () => undefined };
  const { isInRepository } = await import("../../inventory/runnables/contents.ts");
  return {
    layers,
    refusalOf: ({ set, place }) =>
      set.isFromProject && !isInRepository(inventory, place.file)
        ? "It comes from an added folder, which trust in this one does not cover"
        : undefined,
  };
}
