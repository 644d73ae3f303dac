/** "1 hook", "2 hooks". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A name without what differs between `PreToolUse`, `pre_tool_use` and `pre-tool-use`. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[ _-]/g, "");
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
