import assert from "node:assert/strict";
import { causeOf } from "../../src/host/errors.ts";
import { capture } from "../../scripts/lib/process.ts";
import { ALL, machine, REMOVED } from "../support/amplihack.ts";
import { CONFIG, sandbox, STATE, test, unwrapped, USER } from "../support/sandbox.ts";

const DAMAGE = {
  "emptied": () => "",
  "cut off": (text) => text.slice(0, 20),
  "of another shape": () => '{"version":1,"entries":{}}',
  "missing an entry's value": () => '{"version":1,"entries":[["a"]]}',
};

for (const [how, damage] of Object.entries(DAMAGE)) {
  Deno.test(`a record of restored hooks that is ${how} stops the hook, which says how to reset it`, () => {
    using box = sandbox(machine(ALL, ALL));
    const [before, name] = [box.text(USER), `${STATE}/restored.json`];
    box.start();
    box.run(["undo"]);
    box.write(name, damage(box.text(name)));
    const advice = /restored\.json is damaged\. Delete it to forget which hooks undo brought back/;
    assert.match(box.start(), advice);
    assert.equal(box.text(USER), before);
    const { findings } = box.json(["doctor"]);
    assert.match(findings.find(({ check }) => check === "damaged-state").message, advice);
    box.remove(name);
    assert.equal(box.start(), REMOVED);
  });
}

Deno.test("a syntax error in the configuration is named with its line", () => {
  using box = sandbox({ files: { [CONFIG]: '{\n"skip": [],\n}' } });
  assert.match(
    unwrapped(box.run(["doctor"]).stderr),
    /config\.json:2: it is not valid JSON: JSON allows no trailing comma/,
  );
});

test(
  "an internal error says how to get its stack, which holds no part of its message",
  async () => {
    assert.match(causeOf(new TypeError("secret")), /^unexpected TypeError \(HOOKWARDEN_DEBUG=1 /);
    const from = (name) => JSON.stringify(import.meta.resolve(`../../src/host/${name}.ts`));
    const program = `(await import(${from("terminal")})).setUpStackTraces();
    function culprit() { return new TypeError("secret"); }
    (await import(${from("errors")})).causeOf(culprit());`;
    const stderrWith = async (env) =>
      (await capture(Deno.execPath(), { args: ["eval", program], env })).stderr;
    const stack = await stderrWith({ HOOKWARDEN_DEBUG: "1" });
    assert.match(stack, /at culprit/);
    assert.doesNotMatch(stack, /secret/);
    assert.equal(await stderrWith({ HOOKWARDEN_DEBUG: "" }), "");
  },
);
