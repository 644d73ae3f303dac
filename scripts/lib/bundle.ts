import { build, type OutputChunk } from "rolldown";
import { mustRun, PROJECT } from "./process.ts";

/**
 * Modules that load together. Each row makes one chunk with all that it imports and no earlier row
 * has taken. Left to itself, the bundler would cut the hook alone into thirty.
 */
const CHUNKS: Readonly<Record<string, readonly string[]>> = {
  hook: ["main.ts"],
  steps: ["cli/session_steps.ts"],
  settings: ["inventory/settings.ts", "inventory/resolve.ts", "client/projects.ts"],
  inventory: ["inventory/inventory.ts", "inventory/defects.ts"],
  screen: ["cli/dispatch.ts"],
  mask: ["text/mask.ts"],
  launch: ["shell/launch.ts"],
  report: ["inventory/report.ts", "inventory/lookup.ts", "inventory/occurrence.ts"],
  labels: ["cli/hook_lines.ts", "cli/folder_lines.ts", "cli/client_flags.ts"],
  parser: ["shell/parse.ts"],
  changes: ["change/change.ts", "change/entries.ts", "change/replace.ts", "state/stores.ts"],
  apply: ["change/apply.ts"],
};

/** Bundles the program into `folder` as `main.js` and the chunks that it loads on demand. */
export async function bundle(folder: string): Promise<OutputChunk[]> {
  // The bundler looks for libraries in node_modules, which Deno itself does not need.
  const install = ["install", "--frozen", "--quiet", "--node-modules-dir=auto"];
  await mustRun(Deno.execPath(), install, { cwd: PROJECT });
  const groups = Object.entries(CHUNKS).map(([name, modules]) => ({
    name,
    test: (id: string) => modules.some((path) => id.replaceAll("\\", "/").endsWith(`/src/${path}`)),
  }));
  const { output } = await build({
    cwd: PROJECT,
    input: "src/main.ts",
    platform: "neutral",
    resolve: { mainFields: ["module", "main"] },
    // Lezer asks `process.env` whether to log. On Deno 2, touching that global loads much of Node.
    transform: { define: { process: "undefined" } },
    treeshake: { moduleSideEffects: false },
    preserveEntrySignatures: false,
    // Left to itself, it only warns of an import that it cannot find.
    onLog: (level, log, report) => report(level === "warn" ? "error" : level, log),
    output: { dir: folder, minify: true, codeSplitting: { groups } },
  });
  return output.filter((file) => file.type === "chunk");
}
