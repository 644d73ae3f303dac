import { Failure, UsageError } from "../host/errors.ts";
import { splitPluginId } from "../client/plugin_rules.ts";
import type { Plugin } from "./plugins/plugin.ts";
import type { Inventory } from "./inventory.ts";
import type { Hook } from "./model.ts";
import { type HookReport, hookReport } from "./report.ts";
import { identityOf } from "./resolve.ts";

/** An id prefix fits several different hooks. */
export class AmbiguousId extends Failure {
  readonly candidates: readonly HookReport[];

  constructor(prefix: string, candidates: readonly Hook[]) {
    super(`The id "${prefix}" fits ${candidates.length} hooks`);
    this.candidates = candidates.map(hookReport);
  }
}

export function fitsPrefix(id: string, prefix: string): boolean {
  return prefix !== "" && id.startsWith(prefix.toLowerCase());
}

/** The hook that an id, or the start of one, names. Identical twins share an id, so all come. */
export async function hooksWithId(
  hooks: readonly Hook[],
  prefix: string,
): Promise<[Hook, ...Hook[]]> {
  const [first, ...rest] = hooks.filter(({ id }) => fitsPrefix(id, prefix));
  if (!first) {
    const { didYouMean } = await import("../text/suggest.ts");
    const hint = didYouMean(prefix, hooks.map(({ id }) => id)) || " See `hookwarden list`.";
    throw new Failure(`No hook here has the id "${prefix}".${hint}`);
  }
  const distinct = new Map(
    [first, ...rest].map((hook) => [identityOf(hook.set, hook.entry), hook]),
  );
  if (distinct.size > 1) throw new AmbiguousId(prefix, [...distinct.values()]);
  return [first, ...rest];
}

/** A plugin's id without its `@marketplace`. */
export function withoutMarketplace(id: string): string {
  return splitPluginId(id).name || id;
}

/** The plugin that `name` or `name@marketplace` means. Of namesakes, it is the one that loads. */
export async function pluginNamed(
  { plugins }: Pick<Inventory, "plugins">,
  name: string,
): Promise<Plugin> {
  const fitting = [
    plugins.filter(({ id }) => id === name),
    plugins.filter(({ id }) => withoutMarketplace(id) === name),
    plugins.filter((plugin) => plugin.name === name),
  ].find((found) => found.length > 0) ?? [];
  const loading = fitting.filter(({ off }) => !off);
  const [first, ...others] = loading.length > 0 ? loading : fitting;
  if (!first) {
    const known = plugins.map(({ id }) => name.includes("@") ? id : withoutMarketplace(id));
    throw (await import("../text/suggest.ts")).unknownName("plugin", name, known);
  }
  const ids = new Set([first, ...others].map(({ id }) => id));
  if (ids.size === 1) return first;
  throw new UsageError(`"${name}" fits ${ids.size} plugins. Name one: ${[...ids].join(", ")}.`);
}
