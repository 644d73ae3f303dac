/**
 * A body starts right after the three dashes that close the frontmatter. The command is looked at
 * and not consumed, so that an opening which the client passes over cannot hide the next one.
 */
const OPENING = /(?<=^|\s|---)!(?=`([^`]+)`)|```!(?=([^]*?)(?:```|$))/g;

/** The commands that the client runs while it loads a skill: !`command`, and ```! blocks. */
export function inlineCommands(text: string): { command: string; offset: number }[] {
  return Array.from(text.matchAll(OPENING), (match) => ({
    command: (match[1] ?? match[2] ?? "").trim(),
    offset: match.index,
  })).filter(({ command }) => command !== "");
}

/** The client puts a skill's folder in front of its body before it looks for commands. */
export function mayOpenCommand(folder: string): boolean {
  return folder.includes("`");
}
