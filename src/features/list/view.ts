import { maskText } from "../../text/mask.ts";
import { ruleOf } from "../../client/handlers.ts";
import type { Inventory } from "../../inventory/inventory.ts";
import { pluginNamed } from "../../inventory/lookup.ts";
import { type Hook, SCOPES } from "../../inventory/model.ts";
import { annotationOf, nameOf } from "../../inventory/names.ts";
import { maskedAction } from "../../inventory/report.ts";

/** Which hooks `list` gives, and in what order. A hook must pass every filter that is given. */
export interface ListView {
  /** Only the hooks of this plugin and its skills, by `name` or `name@marketplace`. */
  plugin?: string;
  /** Only the hooks whose source has this scope. */
  source?: string;
  /** Only the hooks with this text in their name, description, action, matcher or `if`, in any case. */
  grep?: string;
  /** With `source`, the hooks of each source come together. */
  by?: "event" | "source";
  /** Every folder that the client has been started in. What they share is given once. */
  allFolders?: boolean;
}

export function isFiltered({ plugin, source, grep }: ListView): boolean {
  return (plugin ?? source ?? grep) !== undefined;
}

/** Only masked text is searched, so that a search cannot spell out a secret. */
function mentions({ entry, handler, matcher = "" }: Hook, text: string): boolean {
  const words = [annotationOf(entry, "description") ?? "", matcher, ruleOf(handler)].map(maskText);
  return [nameOf(entry), maskedAction(handler), ...words]
    .some((shown) => shown.toLowerCase().includes(text.toLowerCase()));
}

export async function inView(
  inventory: Pick<Inventory, "hooks" | "plugins">,
  { plugin, source, grep, by }: ListView,
): Promise<Hook[]> {
  if (source !== undefined && !SCOPES.some((scope) => scope === source)) {
    throw (await import("../../text/suggest.ts")).unknownName("source", source, SCOPES);
  }
  const pluginId = plugin === undefined ? undefined : (await pluginNamed(inventory, plugin)).id;
  const hooks = inventory.hooks.filter((hook) =>
    (pluginId === undefined || hook.set.plugin?.id === pluginId) &&
    (source === undefined || hook.set.scope === source) &&
    (grep === undefined || mentions(hook, grep))
  );
  return by === "source"
    ? [...Map.groupBy(hooks, ({ set }) => `${set.scope} ${set.name}`).values()].flat()
    : hooks;
}
