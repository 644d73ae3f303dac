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
  return { ...denoHost, files: watch(denoHost.files), ...overrides };
}
