import { maskText } from "../../text/mask.ts";
import { ruleOf } from "../../client/handlers.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import type { Hook } from "../../inventory/model.ts";
import { annotationOf, nameOf } from "../../inventory/names.ts";
import { maskedAction } from "../../inventory/report.ts";
import {
  isNarrowed,
  passes,
  resolveFilter,
  type SourceFilter,
} from "../../inventory/source_filter.ts";

/** Which hooks `list` gives, and in what order. A hook must pass every filter that is given. */
export interface ListView extends SourceFilter {
  /** Only the hooks with this text in their name, description, action, matcher or `if`, in any case. */
  grep?: string;
  /** With `source`, the hooks of each source come together. */
  by?: "event" | "source";
  /** Every folder that the client has been started in. What they share is given once. */
  allFolders?: boolean;
}

export function isFiltered(view: ListView): boolean {
  return isNarrowed(view) || view.grep !== undefined;
}

/** Only masked text is searched, so that a search cannot spell out a secret. */
function mentions({ entry, handler, matcher = "" }: Hook, text: string): boolean {
  const words = [annotationOf(entry, "description") ?? "", matcher, ruleOf(handler)].map(maskText);
  return [nameOf(entry), maskedAction(handler), ...words]
    .some((shown) => shown.toLowerCase().includes(text.toLowerCase()));
}

export async function inView(
  inventory: Pick<Inventory, "hooks" | "plugins">,
  { grep, by, ...sources }: ListView,
): Promise<Hook[]> {
  const filter = await resolveFilter(inventory, sources);
  const hooks = inventory.hooks.filter((hook) =>
    passes(filter, hook.set) &&
    (grep === undefined || mentions(hook, grep))
  );
  return by === "source"
    ? [...Map.groupBy(hooks, ({ set }) => `${set.scope} ${set.name}`).values()].flat()
    : hooks;
}
