import { Buffer } from "node:buffer";
import { parent } from "../../src/host/paths.ts";

/** A small machine: a home, a project, a managed folder and `bin`. `@ROOT@` stands for its root. */
export interface Tree {
  /** Path to text, bytes, or a value to write as JSON. */
  files?: Record<string, unknown>;
  encodings?: Record<string, string>;
  executable?: string[];
  symlinks?: Record<string, string>;
  /** Git commands to run in the root. */
  git?: string[][];
  /** Where the session starts; `project` by default. */
  cwd?: string;
  env?: Record<string, string>;
}

export function rooted(text: string, root: string): string {
  return text.replaceAll("@ROOT@", () => root);
}

function encode(text: string, encoding = "utf-8"): Uint8Array {
  if (encoding === "utf-8") return Buffer.from(text);
  if (encoding === "latin-1") return Buffer.from(text, "latin1");
  const units = Buffer.from(text, "utf16le");
  return encoding === "utf-16-be" ? units.swap16() : units;
}

export function writeInto(root: string, name: string, content: unknown, encoding?: string): void {
  const path = `${root}/${name}`;
  Deno.mkdirSync(parent(path), { recursive: true });
  if (content instanceof Uint8Array) return Deno.writeFileSync(path, content);
  const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  Deno.writeFileSync(path, encode(rooted(text, root), encoding));
}

export function layOut(tree: Tree, root: string): void {
  for (const folder of ["home", "project", "managed", "bin", tree.cwd ?? "project"]) {
    Deno.mkdirSync(`${root}/${folder}`, { recursive: true });
  }
  for (const [name, content] of Object.entries(tree.files ?? {})) {
    writeInto(root, name, content, tree.encodings?.[name]);
  }
  if (Deno.build.os !== "windows") {
    for (const name of tree.executable ?? []) Deno.chmodSync(`${root}/${name}`, 0o755);
  }
  for (const [name, target] of Object.entries(tree.symlinks ?? {})) {
    Deno.mkdirSync(parent(`${root}/${name}`), { recursive: true });
    Deno.symlinkSync(rooted(target, root), `${root}/${name}`);
  }
  for (const args of tree.git ?? []) {
    const { success, stderr } = new Deno.Command("git", {
      args: ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args],
      cwd: root,
      clearEnv: true,
      env: { PATH: Deno.env.get("PATH") ?? "", HOME: `${root}/bin` },
    }).outputSync();
    if (!success) throw new Error(`git ${args.join(" ")}: ${new TextDecoder().decode(stderr)}`);
  }
}

/** The whole environment for a program run in the tree. Nothing in it leads to the real home. */
export function environmentOf(tree: Tree, root: string): Record<string, string> {
  const home = `${root}/home`;
  const own = Object.entries(tree.env ?? {}).map(([name, value]) => [name, rooted(value, root)]);
  const system = Deno.build.os === "windows"
    ? { PATH: `${root}/bin`, USERPROFILE: home, SYSTEMROOT: Deno.env.get("SYSTEMROOT") ?? "" }
    : { PATH: `${root}/bin:/usr/bin:/bin` };
  return {
    ...system,
    HOME: home,
    HOOKWARDEN_MANAGED_DIR: `${root}/managed`,
    ...Object.fromEntries(own),
  };
}
