import { covers, parseMatcher } from "../../../client/matchers.ts";
import { staysInStartFolder } from "../../../client/restrictions.ts";
import { type About, commandCheck } from "../../check.ts";
import { commandWith, safe, unsafe } from "../fixes.ts";
import { requiredTargets } from "../targets.ts";

const ABOUT: About = {
  id: "relative-path",
  group: "fails",
  severities: ["warning"],
  finds: "A path that breaks once the session changes folder",
  spares: "a relative path at `startup`, or while `CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR` is on",
  mends: "safe. It anchors the path. Unsafe in a plugin, where that names another file",
};

export const relativePath = commandCheck(ABOUT, (analysis, hook, { inventory }) => {
  // A path that starts with an unexpanded ~ or $ was meant to be absolute; it is simply missing.
  const words = requiredTargets(analysis).filter(({ isRelative }) => isRelative)
    .map(({ word }) => word).filter(({ value = "" }) => !/^[~$]/.test(value));
  if (words.length === 0 || staysInStartFolder(inventory.session, inventory.layers)) {
    return undefined;
  }
  const firesInStartFolder = hook.event === "SessionStart" && hook.set.scope !== "plugin" &&
    covers(hook.event, parseMatcher(hook.event, "startup"), parseMatcher(hook.event, hook.matcher));
  if (firesInStartFolder) return undefined;
  const root = hook.set.scope === "plugin" ? "CLAUDE_PLUGIN_ROOT" : "CLAUDE_PROJECT_DIR";
  const prefix = analysis.usesShell ? `"$${root}"/` : `\${${root}}/`;
  const hasMoved = analysis.calls.some(({ folder }) => folder !== analysis.context.cwd);
  // In `grep x.sh log && sh x.sh`, the fix could not tell the two words apart.
  const texts = new Set(words.map(({ text }) => text));
  const isAlsoText = [
    ...analysis.starts.flatMap(({ args }) => args),
    ...analysis.calls.flatMap(({ words }) =>
      /^(echo|printf)$/.test(words[0]?.text ?? "") ? words : []
    ),
  ].some(({ text }) => texts.has(text));
  const anchored = words.map(({ text }) =>
    [text, prefix + text.replace(/^(["']?)\.\//, "$1")] as const
  );
  return {
    severity: "warning",
    message: "The command has a relative path, so the hook fails once the session changes folder.",
    remedy: `Start the path with ${prefix}.`,
    fix: hasMoved || isAlsoText
      ? undefined
      : (hook.set.scope === "plugin" ? unsafe : safe)(commandWith(hook, new Map(anchored))),
  };
});
