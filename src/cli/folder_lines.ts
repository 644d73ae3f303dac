import { counted } from "../text/words.ts";
import type { Screen } from "./screen.ts";

/** A terminal names this many folders of one list. */
const MAX_NAMED = 5;

/** Names `some` of `all` folders, or the others where those are fewer. */
export function foldersText(screen: Screen, all: readonly string[], some = all): string {
  const named = (folders: readonly string[]) => {
    const shown = screen.cuts ? folders.slice(0, MAX_NAMED) : folders;
    const more = folders.length - shown.length;
    return shown.map((folder) => screen.short(folder)).join(", ") +
      (more > 0 ? ` and ${counted(more, "more folder")}` : "");
  };
  if (some.length === all.length) return "every folder";
  if (some.length <= all.length / 2) return named(some);
  const included = new Set(some);
  return `every folder but ${named(all.filter((folder) => !included.has(folder)))}`;
}

export function drawUnreadRecords(screen: Screen, records: readonly string[] = []): void {
  for (const record of records) {
    screen.paragraph(["yellow", "Note: "], `Folders may be missing, since ${record}.`);
  }
}
