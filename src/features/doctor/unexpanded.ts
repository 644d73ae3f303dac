/** A variable, or a `~`, that is written where nothing expands it. */

/** The word with its variables, and a `~` at its start, written so that they expand. */
export function expanding(text: string, usesShell: boolean): string {
  if (!usesShell) return text.replace(/\$(CLAUDE_\w+)/g, "$${$1}");
  return text.replace(/^(["'])~\//, "$1$$HOME/").replace(
    /\\.|"(?:[^"\\]|\\.)*"|'([^']*)'/gs,
    (part, single = "") =>
      /\$\{?\w/.test(single) && !/["`\\]|\$\(/.test(single) ? `"${single}"` : part,
  );
}

export function unexpandedRemedy(usesShell: boolean): string {
  return usesShell
    ? 'A variable or ~ in its path is not expanded inside these quotes: write "$NAME"/path.'
    : 'With "args" there is no shell: only ${CLAUDE_…} in braces is expanded, not ~ or $HOME.';
}
