import { staysInStartFolder } from "../../../client/restrictions.ts";
import { commandCheck } from "../../check.ts";
import { commandWith } from "../corrections.ts";
import { requiredTargets } from "../targets.ts";

export const relativePath = commandCheck("relative-path", (analysis, hook, { inventory }) => {
  // A path that starts with an unexpanded ~ or $ was meant to be absolute; it is simply missing.
  const words = requiredTargets(analysis).filter(({ isRelative }) => isRelative)
    .map(({ word }) => word).filter(({ value = "" }) => !/^[~$]/.test(value));
  if (words.length === 0 || staysInStartFolder(inventory.session, inventory.layers)) {
    return undefined;
  }
  const root = hook.set.scope === "plugin" ? "CLAUDE_PLUGIN_ROOT" : "CLAUDE_PROJECT_DIR";
  const prefix = analysis.usesShell ? `"$${root}"/` : `\${${root}}/`;
  const hasMoved = analysis.calls.some(({ folder }) => folder !== analysis.context.cwd);
  const anchored = words.map(({ text }) =>
    [text, prefix + text.replace(/^(["']?)\.\//, "$1")] as const
  );
  return {
    severity: "warning",
    message: "The command has a relative path, so the hook fails once the session changes folder.",
    remedy: `Start the path with ${prefix}.`,
    fix: hasMoved ? undefined : commandWith(hook, new Map(anchored)),
  };
});
