import { Failure, UsageError } from "../host/errors.ts";
import { splitPluginId } from "../client/plugin_rules.ts";
import type { Plugin } from "./plugins/plugin.ts";
import type { Inventory } from "./inventory.ts";
import { type Hook, isDormant } from "./model.ts";
import { nameOf } from "./names.ts";
import { hookReport, maskedAction } from "./report.ts";
import { identityOf } from "./resolve.ts";

/** One of the hooks that a word fits. Its texts are masked. */
export interface Candidate {
  /** The id, which fits no other. */
  id: string;
  /** As `list` names it. */
  name: string;
  /** The event that it fires on. */
  event: string;
  /** Its group's matcher. */
  matcher?: string;
  /** What it runs. */
  action: string;
  /** The file that declares it, or did. */
  file: string;
  /** The line in that file. */
  line?: number;
}

/** A word that should name one hook fits several. */
export class AmbiguousHook extends Failure {
  /** The hooks that it fits. */
  readonly candidates: readonly Candidate[];

  /** `word` is as the caller gave it. */
  constructor(word: string, candidates: readonly Candidate[]) {
    super(`"${word}" fits ${candidates.length} hooks`);
    this.candidates = candidates;
  }
}

export function fitsPrefix(id: string, prefix: string): boolean {
  return prefix !== "" && id.startsWith(prefix.toLowerCase());
}

/** How to tell which of some hooks a word means. */
interface Naming<T> {
  idOf(hook: T): string;
  nameOf(hook: T): string;
  /** Of the hooks that fit by name, those that pass each of these in turn are kept, if any do. */
  preferences: readonly ((hook: T) => boolean)[];
}

/** The hooks whose id starts with `word`, else those of that name, else those with it in their name. */
export function fittingWord<T>(hooks: readonly T[], word: string, naming: Naming<T>): T[] {
  const byId = hooks.filter((hook) => fitsPrefix(naming.idOf(hook), word));
  if (byId.length > 0 || word.trim() === "") return byId;
  const part = word.toLowerCase();
  const isCalled = (hook: T) => naming.nameOf(hook) === word;
  return [isCalled, ...naming.preferences].reduce(
    (fitting, isPreferred) => fitting.some(isPreferred) ? fitting.filter(isPreferred) : fitting,
    hooks.filter((hook) => naming.nameOf(hook).toLowerCase().includes(part)),
  );
}

function candidateOf(hook: Hook): Candidate {
  const { id, name, event, matcher, source: { file, line } } = hookReport(hook);
  return { id, name, event, matcher, action: maskedAction(hook.handler), file, line };
}

/**
 * The hook that `word` means, with its identical twins, which share its id. Of namesakes, it is the
 * one that this session loads, and then the one on `event`.
 */
export async function hooksNamed(
  hooks: readonly Hook[],
  word: string,
  event?: string,
): Promise<[Hook, ...Hook[]]> {
  const [first, ...rest] = fittingWord(hooks, word, {
    idOf: ({ id }) => id,
    nameOf: ({ entry }) => nameOf(entry),
    preferences: [({ set }) => !isDormant(set), (hook) => hook.event === event],
  });
  if (!first) {
    const { didYouMean } = await import("../text/suggest.ts");
    const known = hooks.flatMap(({ id, entry }) => [id, nameOf(entry)]);
    const hint = didYouMean(word, known) || " See `hookwarden list`.";
    throw new Failure(`No hook here has the id or name "${word}".${hint}`);
  }
  const distinct = new Map(
    [first, ...rest].map((hook) => [identityOf(hook.set, hook.entry), hook]),
  );
  if (distinct.size > 1) throw new AmbiguousHook(word, [...distinct.values()].map(candidateOf));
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
