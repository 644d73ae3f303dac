import type { About } from "../../check.ts";
import { isMissing } from "../../../host/files.ts";
import type { Host } from "../../../host/host.ts";
import { ancestors, child } from "../../../host/paths.ts";
import { isToolEvent } from "../../../client/events.ts";
import type { Invocation } from "../../../shell/conduct/model.ts";
import { nameOf } from "../../../shell/launch.ts";
import { findOnPath } from "../../../shell/programs.ts";
import { conductCheck } from "../conduct_check.ts";

const ABOUT: About = {
  id: "fetches-package",
  group: "misbehaves",
  severities: ["warning"],
  readsFolder: true,
  finds:
    "A hook on a tool event that asks a package registry on every call, as `npx pkg@latest` does",
  spares: "pinned and installed packages, `async` hooks, and fetches behind a test",
};

const RUNNER =
  /^(npx|bunx|pnpx|uvx|(pnpm|yarn) dlx|npm exec|bun x|uv tool run|pipx run|go run) (.*)/;

function asksRegistry(
  { program, script, args, folder, searchPath }: Invocation,
  host: Host,
): boolean {
  const words = [nameOf(program), ...args.map(({ value, text }) => value ?? text)];
  const [, runner, , rest = ""] = RUNNER.exec(words.join(" ")) ?? [];
  if (!runner || script || /--(prefer-)?offline|--no(-install)?( |$)/.test(rest)) return false;
  const given = rest.split(" ");
  const index = given.findIndex((word) => !word.startsWith("-"));
  const [name = "", options] = [given[index], given.slice(0, index)];
  if (
    [name, ...options].some((word) =>
      /.@(latest|next|alpha|beta|canary)$|^--(refresh|no-cache)$/.test(word)
    )
  ) {
    return true;
  }
  // With -y its author expects a download, and npx looks up a name with no version each time.
  const isUnpinned = runner === "npx" && /^(-y|--yes)$/.test(options.join()) &&
    /^(@[\w.-]+\/)?[\w.-]+$/.test(name);
  return isUnpinned && !!folder && !!searchPath && !findOnPath(host, searchPath, name) &&
    ancestors(folder).every((one) => isMissing(host, child(one, "package.json")));
}

export const fetchesPackage = conductCheck(ABOUT, ({ steps }, hook, { inventory }) => {
  if (!isToolEvent(hook.event) || hook.handler.async || hook.when?.if) return undefined;
  const spot = steps.find((step) =>
    step.guards.length === 0 && asksRegistry(step, inventory.session.host)
  );
  return spot && {
    severity: "warning",
    message:
      "It asks a package registry on every call of the tool, and the session waits for that.",
    remedy: "Install the package and start it directly, or pin its version.",
    spot,
  };
});
