import { denoHost } from "../../src/host/deno_host.ts";

export function systemError(code) {
  return Object.assign(new Error(code), { code });
}

/** The real host, with `before(name, ...args)` called ahead of every file-system call. */
export function watchedHost(before, overrides = {}) {
  const watch = (target, path) =>
    Object.fromEntries(
      Object.entries(target).map(([name, call]) => [name, (...args) => {
        // A close releases the descriptor even when it reports an error.
        if (name === "close") call();
        before(name, path ?? args[0], ...args.slice(path ? 0 : 1));
        if (name === "close") return;
        const result = call(...args);
        return name === "open" || name === "create" ? watch(result, args[0]) : result;
      }]),
    );
  return { ...denoHost, files: watch(unsynced().files), ...overrides };
}

/** The real host without the wait for the disk, which a test of logic has no use for. */
export function unsynced() {
  const skipping = (call) => (path) => ({ ...call(path), sync() {} });
  const { open, create } = denoHost.files;
  return {
    ...denoHost,
    files: { ...denoHost.files, open: skipping(open), create: skipping(create) },
  };
}

const READS = ["stat", "lstat", "realPath", "readLink", "list", "read", "open", "close", "sync"];

/** A host on which nothing is written from its Nth write on, as if the process had died there. */
export function dyingHost(dieAt) {
  let writes = 0;
  const host = watchedHost((name) => {
    if (!READS.includes(name) && ++writes >= dieAt) throw systemError("EIO");
  });
  return { host, hasDied: () => writes >= dieAt };
}
