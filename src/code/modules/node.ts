/** Where Node finds a module. Everything is learnt from files, as no interpreter is started. */

import { once } from "../../host/cached.ts";
import { isMissing, realOrGiven, statOf } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { ancestors, child, parent } from "../../host/paths.ts";
import { asObject, asText, type JsonObject } from "../../text/json.ts";
import { readJsonFile, valueOf } from "../../client/json_file.ts";

const BUILT_IN: ReadonlySet<string> = new Set(
  `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel
  dns domain events fs http http2 https inspector module net os path perf_hooks process punycode
  querystring readline repl stream string_decoder sys timers tls trace_events tty url util v8 vm wasi
  worker_threads zlib bun`.split(/\s+/),
);

const ENDINGS = [
  "",
  ".js",
  ".json",
  ".node",
  ".ts",
  ".tsx",
  ".cjs",
  ".mjs",
  "/index.js",
  "/index.ts",
];

/** The runtime's own name for a module that it brings, as `fs` for `node:fs/promises`. */
export function builtInName(specifier: string): string | undefined {
  const name = specifier.replace(/^(node|bun):/, "");
  const isOwn = name !== specifier || BUILT_IN.has(name.split("/", 1).join());
  return isOwn
    ? name.replace(/\/(promises|posix)$/, "").replace("/", ".").replace(/^bun$/, "Bun")
    : undefined;
}

function manifestIn(host: Host, folder: string): JsonObject {
  return asObject(valueOf(readJsonFile(host, child(folder, "package.json"))));
}

/** The nearest `package.json` at or above a folder. */
function manifestAbove(host: Host, folder: string): JsonObject {
  const nearest = ancestors(folder).find((one) => statOf(host, child(one, "package.json")));
  return nearest ? manifestIn(host, nearest) : {};
}

/** Whether Node takes this file for an ES module, whatever is in it. */
export function isEsModule(host: Host, file: string): boolean {
  return file.endsWith(".mjs") ||
    (file.endsWith(".js") && manifestAbove(host, parent(file)).type === "module");
}

/** The file that a path in `require` or `import` stands for, to any of the runtimes. */
export function findFile(host: Host, path: string): string | undefined {
  const firstOf = (paths: readonly string[]) => paths.find((one) => statOf(host, one)?.isFile);
  // TypeScript's imports name the file that it would emit.
  const found = firstOf([...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")]);
  const main = found ? undefined : asText(manifestIn(host, path).main);
  const file = found ?? (main && firstOf(ENDINGS.map((ending) => child(path, main) + ending)));
  return file && realOrGiven(host, file);
}

/** `@scope/name` or `name`, without a path inside it. */
export function packageOf(specifier: string): string {
  return specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");
}

/** Whether Node, at this path, surely finds no package of this name for a script in `folder`. */
export function lacksPackage(
  host: Host,
  node: string,
  home: string,
  folder: string,
  name: string,
): boolean {
  return once(host, `node package ${name}\0${folder}\0${node}\0${home}`, () => {
    const prefix = parent(parent(realOrGiven(host, node)));
    const shared = [
      `${home}/.node_modules`,
      `${home}/.node_libraries`,
      `${prefix}/lib/node`,
      `${prefix}/lib/nodejs`,
      `${prefix}/share/nodejs`,
    ];
    const places = [...ancestors(folder).map((one) => child(one, "node_modules")), ...shared];
    // Yarn can resolve packages with no such folder, and a package can import itself by name.
    return /^(@[\w.-]+\/)?[\w.-]+$/.test(name) && manifestAbove(host, folder).name !== name &&
      ancestors(folder).every((one) => isMissing(host, child(one, ".pnp.cjs"))) &&
      places.every((one) =>
        isMissing(host, child(one, name)) && isMissing(host, `${child(one, name)}.js`)
      );
  });
}
