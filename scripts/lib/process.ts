import { fileURLToPath } from "node:url";
import { write } from "../../src/host/terminal.ts";
import { withSlashes } from "../../src/host/paths.ts";
import { denoHost } from "../../src/host/deno_host.ts";

/** The checkout, with forward slashes and no trailing one. */
export const PROJECT: string = withSlashes(
  denoHost.platform,
  fileURLToPath(new URL("../..", import.meta.url)),
).replace(/\/$/, "");

export const EXE: string = Deno.build.os === "windows" ? ".exe" : "";

export function say(text = ""): void {
  write("stdout", `${text}\n`);
}

export interface Finished {
  code: number;
  stdout: string;
  stderr: string;
}

export async function capture(program: string, options: Deno.CommandOptions): Promise<Finished> {
  const { code, stdout, stderr } = await new Deno.Command(program, options).output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs a program and returns its stdout. Throws with its stderr when it fails. */
export async function mustRun(
  program: string,
  args: string[],
  options: Deno.CommandOptions = {},
): Promise<string> {
  const { code, stdout, stderr } = await capture(program, { ...options, args }).catch((error) => {
    throw error instanceof Deno.errors.NotFound ? new Error(`${program} is not installed`) : error;
  });
  if (code === 0) return stdout;
  throw new Error(
    `${program} ${args[0]} failed:\n${stderr.split("Stack backtrace", 1).join().trim()}`,
  );
}

/** Runs a script's work, and reports a failure as a message, not a stack trace. */
export async function main(work: () => Promise<void>): Promise<void> {
  try {
    await work();
  } catch (error) {
    write("stderr", `${error instanceof Error ? error.message : error}\n`);
    Deno.exit(1);
  }
}

export async function inTempFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const made = await Deno.realPath(await Deno.makeTempDir({ prefix: "hookwarden-" }));
  try {
    return await work(withSlashes(denoHost.platform, made));
  } finally {
    await Deno.remove(made, { recursive: true });
  }
}
