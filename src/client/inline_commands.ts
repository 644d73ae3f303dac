/** The commands that the client runs while it loads a skill: !`command`, and ```! blocks. */
export function inlineCommands(text: string): { command: string; offset: number }[] {
  return Array.from(text.matchAll(/(?<=^|\s)!`([^`]+)`|```!([^]*?)(?:```|$)/g), (match) => ({
    command: (match[1] ?? match[2] ?? "").trim(),
    offset: match.index,
  })).filter(({ command }) => command !== "");
}
