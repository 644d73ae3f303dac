/** Makes text one literal word of a POSIX shell. */
export function quoted(text: string): string {
  return `"${text.replace(/["$`\\]/g, "\\$&")}"`;
}
