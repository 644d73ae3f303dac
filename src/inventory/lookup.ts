import { Failure } from "../host/errors.ts";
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

/** The hook that an id, or the start of one, names. Identical twins share an id, so all come. */
export async function hooksWithId(
  hooks: readonly Hook[],
  prefix: string,
): Promise<[Hook, ...Hook[]]> {
  const [first, ...rest] = hooks.filter(({ id }) => prefix && id.startsWith(prefix.toLowerCase()));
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
