import assert from "node:assert/strict";
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { denoHost } from "../../src/host/deno_host.ts";
import { withSlashes } from "../../src/host/paths.ts";
import { openSession } from "../../src/client/session.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { programUnderTest } from "../../scripts/lib/program.ts";
import { environmentOf, layOut, rooted, writeInto } from "../../scripts/lib/tree.ts";
import { SCRIPT } from "../../scripts/lib/samples.ts";
import { gitBash, WINDOWS_PROGRAM } from "./git_bash.ts";

export * from "../../scripts/lib/samples.ts";

export const MANAGED = "managed/managed-settings.json";
export const STATE = "home/.local/state/hookwarden";

export const program = programUnderTest();
export const isPosix = Deno.build.os !== "windows";
export const isRoot = Deno.uid() === 0;
let hasGit;

/** A file that passes for hookwarden's binary on this system. */
export const OWN_BINARY = isPosix
  ? { name: "hookwarden", content: SCRIPT }
  : { name: "hookwarden.exe", content: WINDOWS_PROGRAM };

/** Registers a test that is skipped where it cannot run. */
export function test(name, fn, canRun = true) {
  Deno.test({ name, fn, ignore: !canRun });
}

/** For a test that needs Unix paths, links, modes or programs. */
export function posixTest(name, fn, canRun = true) {
  test(name, fn, isPosix && canRun);
}

/** Windows makes links only with a privilege, and Wine not at all. */
export function canLayOut(tree) {
  return (isPosix || !tree?.symlinks) && (!tree?.git?.length || (hasGit ??= has("git")));
}

/** The library's form of the one flag that a recorded case may have. */
export function flagsOf({ args: [flag, value] = [] }) {
  return { "--plugin-dir": { pluginDirs: [value] }, "--agent": { agent: value } }[flag] ?? {};
}

/** Options of `run` that put the program on a terminal of 80 columns. They need `script`. */
export const ON_TERMINAL = {
  through: ["/bin/sh", "-c", 'script -qec "stty cols 80; $0 $*" /dev/null'],
  env: { NO_COLOR: "1" },
};

export function has(executable) {
  try {
    return new Deno.Command(executable, { args: ["--version"] }).outputSync().success;
  } catch {
    return false;
  }
}

const decode = (bytes) => new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);

/** Gives Windows a POSIX shell, and our own files the places that they have elsewhere. */
function windowsEnvironment(root) {
  return {
    CLAUDE_CODE_GIT_BASH_PATH: gitBash(),
    LOCALAPPDATA: `${root}/home/.local/state`,
    APPDATA: `${root}/home/.config`,
    // Deno would link its running executable into a cache, which then cannot be deleted.
    DENO_DISABLE_NODE_SHIM: "1",
    // Reading every module ahead would take over a third of each start.
    DENO_UNSTABLE_LAZY_DYNAMIC_IMPORTS: "1",
  };
}

/** Lays out a throwaway machine. Bind it with `using`, which deletes it again. */
export function sandbox(tree = {}) {
  const root = withSlashes(denoHost.platform, Deno.realPathSync(Deno.makeTempDirSync()));
  layOut(tree, root);
  const env = { ...!isPosix && windowsEnvironment(root), ...environmentOf(tree, root) };
  const cwd = `${root}/${tree.cwd ?? "project"}`;
  const command = (args, options = {}) => {
    const variables = Object.entries({ ...env, ...program.env, ...options.env });
    return new Deno.Command(options.through?.[0] ?? program.executable, {
      args: [
        ...options.through ? [...options.through.slice(1), program.executable] : [],
        ...program.prefix,
        ...args.map((arg) => rooted(arg, root)),
      ],
      cwd: options.cwd ? `${root}/${options.cwd}` : cwd,
      env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
      clearEnv: true,
      stdin: options.stdin ?? "null",
      stdout: "piped",
      stderr: "piped",
    });
  };
  const box = {
    root,
    /** For the library. */
    options: { folder: cwd, env },
    session: (host = denoHost) => openSession({ ...host, env: (name) => env[name] }, cwd),
    machine: (host = denoHost) => Machine.open({ ...host, env: (name) => env[name] }, cwd),
    write: (name, content) => writeInto(root, name, content),
    bytes: (name) => Deno.readFileSync(`${root}/${name}`),
    text: (name) => decode(box.bytes(name)),
    value: (name) => JSON.parse(box.text(name)),
    exists: (name) => existsSync(`${root}/${name}`),
    names: (folder) => readdirSync(`${root}/${folder}`).sort(),
    chmod: (name, mode) => chmodSync(`${root}/${name}`, mode),
    remove: (name) => rmSync(`${root}/${name}`, { recursive: true }),
    spawn: (args, options) => command(args, options).spawn(),
    run: (args, options) => finished(command(args, options).outputSync()),
    json: (args, options) => JSON.parse(box.run([...args, "--json"], options).stdout),
    hooks: (...args) => box.json(["list", ...args]).hooks,
    idOf: (text) => box.hooks().find(({ command }) => command.includes(text)).id,
    /** Runs the hook, and returns its message to the user, or "". */
    start(options) {
      const { code, stdout } = box.run(["session-start"], options);
      assert.equal(code, 0);
      return stdout === "" ? "" : JSON.parse(stdout).systemMessage;
    },
    [Symbol.dispose]: () => rmSync(root, { recursive: true, force: true }),
  };
  return box;
}

/** Decodes a finished run, which must never have crashed, whatever it was given. */
export function finished({ code, stdout, stderr }) {
  const result = { code, stdout: decode(stdout), stderr: decode(stderr) };
  assert.doesNotMatch(result.stderr, /Uncaught|panicked|^\s+at |unexpected \w*Error/m);
  assert.ok([0, 1, 2].includes(code), `exit code ${code}: ${result.stderr}`);
  return result;
}

/** Text with its line wrapping undone. */
export function unwrapped(text) {
  return text.replace(/\s+/g, " ");
}

/** The line, counted from 1, on which `needle` first stands. */
export function lineOf(text, needle) {
  assert.ok(text.includes(needle), `${needle} is not in the text`);
  return text.slice(0, text.indexOf(needle)).split("\n").length;
}

/** Settings with one group of these handlers on `event`. */
export function on(event, ...handlers) {
  const hooks = handlers.map((one) =>
    typeof one === "string" ? { type: "command", command: one } : one
  );
  return { hooks: { [event]: [{ hooks }] } };
}
