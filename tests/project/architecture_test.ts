import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { PROJECT } from "../../scripts/lib/process.ts";

const FLOW = "host text client code shell inventory state change features cli main.ts"
  .split(" ");

const sources = new Map(
  readdirSync(`${PROJECT}/src`, { recursive: true }).filter((name) => name.endsWith(".ts"))
    .map((name) => [name.replaceAll("\\", "/"), Deno.readTextFileSync(`${PROJECT}/src/${name}`)]),
);

function importsOf(file, pattern) {
  return Array.from(
    sources.get(file).matchAll(pattern),
    ([, name]) => name.startsWith(".") ? posix.join(posix.dirname(file), name) : name,
  );
}

Deno.test("a folder imports only from those before it in the flow", () => {
  const rank = (file) => FLOW.indexOf(file.split("/")[0]);
  const upwards = [...sources.keys()].flatMap((file) =>
    importsOf(file, /(?:from |import\()"([^"]+)"/g).filter((name) => rank(name) > rank(file)).map((
      name,
    ) => `${file} -> ${name}`)
  );
  assert.deepEqual(upwards, []);
});

Deno.test("no feature imports another, or a list that joins them", () => {
  const contracts = ["features/check.ts", "features/step.ts"];
  const crossings = [...sources.keys()].flatMap((file) => {
    const own = /^features\/\w+\//.exec(file)?.[0];
    return !own && !contracts.includes(file) ? [] : importsOf(file, /(?:from |import\()"([^"]+)"/g)
      .filter((name) =>
        name.startsWith("features/") && !name.startsWith(own) && !contracts.includes(name)
      )
      .map((name) => `${file} -> ${name}`);
  });
  assert.deepEqual(crossings, []);
});

Deno.test("only src/host touches Deno, and nothing touches Node", () => {
  const offenders = [...sources].filter(([file, text]) =>
    /"node:/.test(text) ||
    (!file.startsWith("host/") && /\bDeno\.[a-z]/.test(text.replace(/".*"/g, "")))
  );
  assert.deepEqual(offenders.map(([file]) => file), []);
});

Deno.test("the hook's quick path loads no parser", () => {
  const loaded = new Set(["main.ts"]);
  for (const file of loaded) {
    if (!sources.has(file)) continue;
    for (const name of importsOf(file, /^import (?!type )[^;]*from "([^"]+)"/gm)) loaded.add(name);
  }
  assert.deepEqual([...loaded].filter((name) => !sources.has(name)), ["pathe", "../deno.json"]);
});
