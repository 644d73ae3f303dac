import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { applyCleanup, undo } from "../../mod.ts";
import { membersOf } from "../../src/text/json.ts";
import { splice } from "../../src/text/splice.ts";
import { rewrite } from "../../src/change/rewrite.ts";
import { machine } from "../support/amplihack.ts";
import { EVENTS, holdsFor, OURS, settings, spell, style } from "../support/generators.ts";
import { group, sandbox, USER } from "../support/sandbox.ts";

/** The removal as the rule states it, on the parsed value. */
function withoutOurs({ hooks, ...rest }) {
  const prune = (list, inner) => list.flatMap((item) => inner(item) ?? []);
  const events = prune(Object.entries(hooks), ([event, groups]) => {
    const kept = prune(groups, (one) => {
      const handlers = one.hooks.filter(({ command }) => command !== OURS);
      return handlers.length > 0 || one.hooks.length === 0
        ? { ...one, hooks: handlers }
        : undefined;
    });
    return kept.length > 0 || groups.length === 0 ? [[event, kept]] : undefined;
  });
  return { before: rest.before, hooks: Object.fromEntries(events), after: rest.after };
}

const ENCODINGS = {
  "utf-8": (text) => Buffer.from(text),
  "utf-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "utf-16le": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
};

const PROJECT = {
  hooks: Object.fromEntries(EVENTS.map((event) => [event, [group(undefined, OURS)]])),
};

Deno.test("in any formatting, cleanup changes only what it removes, and undo restores the bytes", async () => {
  using box = sandbox(machine(undefined, PROJECT));
  await holdsFor(
    150,
    settings,
    style,
    fc.constantFrom(...Object.values(ENCODINGS)),
    async (value, layout, encode) => {
      const original = encode(spell(value, layout));
      box.write(USER, original);
      const { removed } = await applyCleanup(box.options);
      assert.equal(removed, JSON.stringify(value).split(OURS).length - 1);
      assert.ok(encode(spell(withoutOurs(value), layout)).equals(box.bytes(USER)), box.text(USER));
      if (removed > 0) await undo(box.options);
      assert.ok(original.equals(box.bytes(USER)));
    },
  );
});

function containersIn(value, path = []) {
  if (typeof value !== "object" || value === null) return [];
  return [
    { path, value },
    ...membersOf(value).flatMap(([key, member]) => containersIn(member, [...path, key])),
  ];
}

Deno.test("splice() inserts into any container, and removing the insertion restores the text", () =>
  holdsFor(
    500,
    fc.array(fc.jsonValue({ maxDepth: 3 })),
    style,
    fc.nat(),
    fc.jsonValue({ maxDepth: 2 }),
    (items, layout, pick, added) => {
      const text = spell(items, layout);
      const containers = containersIn(JSON.parse(text));
      const { path: base, value } = containers[pick % containers.length];
      const path = [...base, Array.isArray(value) ? pick % (value.length + 1) : "a new key"];
      const longer = splice(text, [{ op: "insert", path, value: added }]);
      assert.equal(
        JSON.stringify(path.reduce((inner, key) => inner[key], JSON.parse(longer))),
        JSON.stringify(added),
      );
      assert.equal(splice(longer, [{ op: "remove", path }]), text);
    },
  ));

Deno.test("splice() drops the last item of a list without joining its neighbours", () => {
  assert.equal(splice("[1,2,3]", [{ op: "remove", path: [2] }]), "[1,2]");
});

Deno.test("rewrite() refuses an edit whose text would mean something else", () => {
  const change = { kind: "set", file: "", at: { path: [] }, from: { a: 2 }, to: {} };
  assert.equal(rewrite('{"b":1,"a":2}', [change]).text, '{"b":1}');
  assert.throws(() => rewrite('{"a":1,"a":2}', [change]), /did not parse/);
});
