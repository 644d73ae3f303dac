import { whenLoaded } from "../../host/lazy.ts";
import type { FullProblem } from "../../client/protocol/problems.ts";
import type { Conduct } from "../../shell/conduct/model.ts";
import type { Hook, Settings } from "../../inventory/model.ts";
import { causeInCode } from "../../inventory/run_causes.ts";
import type { Sighting } from "./recent_runs.ts";

/** Tells an exit that was meant as a block from one that was not, which a record cannot. */
export class ExitCauses {
  readonly #read = new Map<string, { hook?: Hook; conduct?: Conduct }>();

  constructor(readonly settings: Settings, readonly hooks: readonly Hook[]) {}

  /** The reader of code takes long to load, and most logs never need it. */
  needsCodeOf({ hook: { id }, upshot: { problem } }: Sighting): boolean {
    return problem?.code === "exit-does-not-block" && !!id && !this.#read.has(id);
  }

  async readCodeOf({ hook: { id = "" } }: Sighting): Promise<void> {
    const { conductOfHook } = await import("../../inventory/conducts.ts");
    const hook = this.hooks.find((one) => one.id === id);
    const conduct = hook && await whenLoaded(() => conductOfHook(this.settings, hook));
    this.#read.set(id, { hook, conduct });
  }

  problemOf({ hook: { id = "" }, exitCode, upshot }: Sighting): FullProblem | undefined {
    const { problem, isInformed } = upshot;
    const { hook, conduct } = problem && this.#read.get(id) || {};
    return problem && hook
      ? causeInCode(hook, conduct, problem, { exitCode, isSilent: !isInformed })
      : problem;
  }
}
