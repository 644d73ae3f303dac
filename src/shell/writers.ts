import { baseName } from "../host/paths.ts";

/** Programs that make or change the files that their arguments name. */
const NAMES_ITS_FILES = /^(chmod|cp|mv|ln|install|tee|touch|curl|wget|sed|dos2unix)$/;

/** Programs that may make any file. */
const BUILDS =
  /^(make|just|npm|pnpm|yarn|bun|tsc|esbuild|cargo|go|g?cc|rustc|pip3?|pipx|uv|brew|apt(-get)?|tar|unzip|rsync)$/;

/** The last parts of the paths that a call may write to. "" stands for any. */
export function filesWrittenBy(program: string, args: readonly string[]): string[] {
  const isWide = BUILDS.test(program) ||
    (program === "npx" && args.some((arg) => BUILDS.test(arg))) ||
    (program === "git" && args.some((arg) => /^(clone|checkout|pull|submodule)$/.test(arg))) ||
    (/^(chmod|cp)$/.test(program) && args.some((arg) => /^-[a-z]*[Rra]$|[*\ue000]/.test(arg)));
  if (isWide) return [""];
  return NAMES_ITS_FILES.test(program) ? args.map(baseName).filter(Boolean) : [];
}
