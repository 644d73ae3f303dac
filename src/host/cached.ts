import type { FileSystem, Host } from "./host.ts";
import { kept } from "./kept.ts";

interface Cache {
  real: FileSystem;
  values: Map<string, unknown>;
}

const caches = new WeakMap<FileSystem, Cache>();

/** Asks `call` once for each path. A failure is an answer too. */
function remembering<T>(call: (path: string) => T): (path: string) => T {
  const answers = new Map<string, { value: T } | { error: unknown }>();
  return (path) => {
    let answer = answers.get(path);
    if (!answer) {
      try {
        answer = { value: call(path) };
      } catch (error) {
        answer = { error };
      }
      answers.set(path, answer);
    }
    if ("error" in answer) throw answer.error;
    return answer.value;
  };
}

/** A view of the host in which each file is read once, and so stays as it was first seen. */
export function cached(host: Host): Host {
  const real = host.files;
  const files: FileSystem = {
    ...real,
    stat: remembering(real.stat),
    realPath: remembering(real.realPath),
    read: remembering(real.read),
  };
  caches.set(files, { real, values: new Map() });
  return { ...host, files };
}

/** The host behind a cached one: for writing, and for reading what is too much to keep. */
export function uncached(host: Host): Host {
  const cache = caches.get(host.files);
  return cache ? { ...host, files: cache.real } : host;
}

/** Works out something that depends only on files. On a cached host, that is done once per key. */
export function once<T>(host: Host, key: string, workOut: () => T): T {
  const values = caches.get(host.files)?.values;
  return values ? kept(values, key, workOut) as T : workOut();
}
