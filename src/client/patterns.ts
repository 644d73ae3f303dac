const MAX_LENGTH = 2000;
const MAX_REPEATS = 3;
const MAX_BRANCHES = 256;

/**
 * Whether a regular expression is sure to finish quickly on a short name. V8 backtracks and cannot
 * be interrupted, so only plain patterns pass: no repeated group, no back-reference, and in each
 * top-level alternative few repeats and few branches.
 */
export function isCheapPattern(pattern: string): boolean {
  if (pattern.length > MAX_LENGTH || /\\[1-9k]/.test(pattern)) return false;
  const shape = pattern
    .replace(/\\.|\[(?:\\.|[^\]\\])*\]/gs, "x")
    .replace(/\(\?(?:<?[=!]|:|<\w+>)/g, "(");
  if (/\)[*+{]|\{\d{3}/.test(shape)) return false;
  const openGroups: number[] = [];
  let repeats = 0;
  let branches = 1;
  for (const symbol of shape) {
    if (symbol === "(") openGroups.push(1);
    else if (symbol === ")") branches *= openGroups.pop() ?? 1;
    else if (symbol === "?") branches *= 2;
    else if ("*+{".includes(symbol)) repeats++;
    else if (symbol === "|") {
      const alternatives = openGroups.pop();
      if (alternatives) openGroups.push(alternatives + 1);
      else [repeats, branches] = [0, 1];
    }
    // Each repeat multiplies the work as well, so it leaves less room for branches.
    if (repeats > MAX_REPEATS || branches * 4 ** repeats > MAX_BRANCHES) return false;
  }
  return true;
}
