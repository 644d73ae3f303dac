/** What `try` says of a case, in the recorder's terms. */

import { resolve } from "node:path";
import { tryHooks, type TryReport } from "../../mod.ts";
import { capture, inTempFolder } from "../lib/process.ts";
import { environmentOf, layOut, rooted } from "../lib/tree.ts";
import type { Case, Occurrence } from "../recorder/case.ts";
import { tokensIn } from "../recorder/effect.ts";

/** Release 0.2.0 has no `unknown`. */
type Report = Partial<Pick<TryReport, "effect" | "unknown">>;

async function reportOn(one: Case, root: string): Promise<Report> {
  const { event, match, input }: Occurrence = JSON.parse(rooted(JSON.stringify(one.try), root));
  const pluginDirs = one.args?.includes("--plugin-dir") ? [`${root}/plug`] : [];
  const [folder, env] = [`${root}/project`, environmentOf(one, root)];
  const binary = Deno.env.get("HOOKWARDEN_BINARY");
  if (!binary) {
    return tryHooks({ folder, env, event, match, input, trust: true, flags: { pluginDirs } });
  }
  const args = [
    `--event=${event}`,
    `--input=${JSON.stringify(input)}`,
    ...match ? [`--match=${match}`] : [],
    ...pluginDirs.map((path) => `--plugin-dir=${path}`),
  ];
  const options = { args: ["try", "--json", "--trust", ...args], cwd: folder, clearEnv: true, env };
  return JSON.parse((await capture(resolve(binary), options)).stdout);
}

export function predict(one: Case): Promise<{ effect: unknown; unknown: string[] }> {
  return inTempFolder(async (root) => {
    layOut(one, root);
    const { effect, unknown = [] } = await reportOn(one, root);
    const { blocked, toModel = [], updatedInput } = effect ?? {};
    const seen = JSON.stringify({ blocked, toModel: tokensIn(toModel), updatedInput });
    return {
      effect: JSON.parse(seen.replaceAll(root, "@ROOT@")),
      unknown: unknown.map(({ code }) => code),
    };
  });
}
