import type { Defect } from "../client/hook_map.ts";
import type { Place } from "../text/document.ts";
import { capitalised, counted } from "../text/words.ts";
import { type Hook, type HookSet, isDormant } from "./model.ts";
import { placeOf } from "./sets.ts";

/** A defect in a source that is meant to run here, with what it costs. */
export interface PlacedDefect {
  defect: Defect;
  set: HookSet;
  at: Place;
  /** The hooks at fault, which may be fewer than those lost. */
  hooks: Hook[];
  /** The cause and its effect, with nothing quoted from the file. */
  message: string;
}

function effectOf(set: HookSet, defect: Defect, atFault: number): string {
  const lost = (count: number) => count > 0 ? `: ${counted(count, "hook")} lost` : "";
  if (defect.code === "unreadable") return "Any hooks in it are unknown";
  if (set.scope === "managed" && defect.code === "invalid-json") {
    return "The client refuses to start";
  }
  if (!defect.fatal || !set.loss) return `The client skips it${lost(atFault)}`;
  const unit = set.scope === "managed" ? "every hook in this file" : `this whole ${set.loss.unit}`;
  return `The client ignores ${unit}${lost(set.loss.hooks)}`;
}

export function defectsIn({ sets, hooks }: { sets: HookSet[]; hooks: Hook[] }): PlacedDefect[] {
  const byDefect = Map.groupBy(hooks, ({ entry }) => entry.defect);
  return sets.filter((set) => !isDormant(set)).flatMap((set) =>
    set.defects.map((defect) => {
      const atFault = byDefect.get(defect) ?? [];
      const message = `${capitalised(defect.cause)}. ${effectOf(set, defect, atFault.length)}.`;
      return { defect, set, at: placeOf(set, defect), hooks: atFault, message };
    })
  );
}
