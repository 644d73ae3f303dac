import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { LIMITS } from "../../src/host/limits.ts";
import { CLIENT_VERSION } from "../../src/client/events.ts";
import { VERSION } from "../../src/state/version.ts";
import { capture, PROJECT } from "../../scripts/lib/process.ts";
import { savedCases } from "../../scripts/recorder/case.ts";
import { ALL, machine } from "../support/amplihack.ts";
import { posixTest, sandbox, SCRIPT } from "../support/sandbox.ts";

const read = (name) => Deno.readTextFileSync(`${PROJECT}/${name}`);
const PAGES = ["README.md", ...readdirSync(`${PROJECT}/docs`).map((name) => `docs/${name}`)];

Deno.test("the docs state the limits, versions and case count that the code has", () => {
  for (const [name, limit] of Object.entries(LIMITS)) {
    const figure = name.endsWith("Bytes")
      ? `${limit / 2 ** 20} MiB`
      : limit.toLocaleString("en-US");
    assert.ok(read("docs/limits.md").includes(` ${figure} `), name);
  }
  assert.ok(read("docs/resolution.md").includes(CLIENT_VERSION));
  assert.ok(read("README.md").includes(`${CLIENT_VERSION} on all ${savedCases().length} recorded`));
  assert.ok(read("CHANGELOG.md").includes(`## ${VERSION}\n`));
});

Deno.test("every link between pages leads to a page, and to its heading", () => {
  const links = PAGES.flatMap((page) =>
    Array.from(
      read(page).matchAll(/\]\(([^)#]*)#?([^)]*)\)/g),
      ([, to, anchor]) => [to ? `${page.replace(/[^/]*$/, "")}${to}` : page, anchor],
    )
  );
  const anchorsOf = (page) =>
    read(page).toLowerCase().match(/(?<=^#+ ).*/gm)
      .map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
  const isDead = ([page, anchor]) =>
    !existsSync(`${PROJECT}/${page}`) || (anchor !== "" && !anchorsOf(page).includes(anchor));
  assert.ok(links.length > 10);
  assert.deepEqual(links.filter(isDead), []);
});

for (const page of PAGES) {
  const blocks = read(page).match(/```sh\n[^`]*/g)?.join("") ?? "";
  const examples = Array.from(
    blocks.matchAll(/^hookwarden ([^#\n]+)/gm),
    ([, args]) => args.trim(),
  );
  if (examples.length === 0) continue;
  Deno.test(`the examples in ${page} run, in order`, () => {
    using box = sandbox(
      machine(ALL, ALL, { files: { "bin/hookwarden": SCRIPT }, executable: ["bin/hookwarden"] }),
    );
    for (const example of examples) {
      const args = example.replace("3f9a1c2", () => box.idOf("stop")).split(" ");
      const { stdout, stderr } = box.run(
        args[0] === "install" ? [...args, "--binary", "../bin/hookwarden"] : args,
      );
      assert.deepEqual([stderr, stdout === ""], ["", false], example);
    }
  });
}

posixTest("the demo runs, and prints the output that the README shows", async () => {
  const { code, stdout } = await capture(Deno.execPath(), {
    args: ["run", "-A", `${PROJECT}/scripts/demo.ts`],
  });
  // An id depends on the temporary folder's name.
  const withoutIds = (text) => text.replace(/ [0-9a-f]{7}\b/g, "");
  assert.equal(code, 0);
  assert.ok(
    withoutIds(stdout).includes(withoutIds(/```console\n([^`]*)/.exec(read("README.md"))[1])),
  );
  assert.match(
    stdout,
    /Fixed 1 finding[^]*No deletes here[^]*2 passed, 0 failed[^]*\(no output\)[^]*Removed redundant[^]*1 hook gone[^]*hookwarden restore[^]*byte for byte/,
  );
});
