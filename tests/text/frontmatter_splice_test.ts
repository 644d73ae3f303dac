import assert from "node:assert/strict";
import * as fc from "fast-check";
import { denoHost } from "../../src/host/deno_host.ts";
import { stage } from "../../src/change/stage.ts";
import { sandbox } from "../support/sandbox.ts";
import { inverse, removeHandlers, setFields } from "../../src/change/change.ts";
import { groupedEntries } from "../../src/change/entries.ts";
import { formatOf, rewrite } from "../../src/change/rewrite.ts";

const format = await formatOf("SKILL.md");
const valueOf = (text) => format(text).value();
const edit = (text, ...changes) => rewrite(text, changes, format).text;
const set = (text, fields, index = 0) =>
  edit(text, setFields("", groupedEntries(valueOf(text))[index], fields));
const page = (yaml) => `---\n${yaml}\n---\n\n# Body\n\nif: --- stays\n`;
const HEAD = "name: a\nhooks:\n  Stop:\n    - hooks:\n";
const handler = (...lines) => page(`${HEAD}        - ${lines.join("\n          ")}`);
const check = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 400 });

const INLINE_RULES = [
  "Bash(git *)",
  "'Bash(it''s)'",
  '"Bash(\\x67it \\"é\\")"',
  '""',
  "''",
  "!!str Bash",
  "&unused Bash(ls)",
  "Bash(git\n  push)",
  "'Bash(a\n\n  b)'",
  '"Bash(a \\\n  b)"',
  "\n  Bash(ls)",
];
const BLOCK_RULES = ["|", ">"].flatMap((style) =>
  ["", "-", "+", "2", "2-", "+2", " # why", "+ # a-b"].flatMap((header) =>
    ["Bash(ls)", "Bash(a\n  b)", "Bash(ls)\n", "Bash(a\n\n    b)"].map((body) =>
      `${style}${header}\n  ${body}`
    )
  )
);
const COMMANDS = ["echo 日本", "'a: b'", '"a\\tb"', "a\n  b"];
const BLOCK_COMMANDS = ["|\n  a\n  # b\n", ">-\n  a\n  b", "|+\n  a\n\n"];

const indented = (text, margin) => text.replace(/\n(?=.)/g, `\n${margin}`);
const fieldsOf = (rules, commands) =>
  fc.tuple(fc.option(fc.constantFrom(...rules)), fc.constantFrom(...commands)).chain(
    ([rule, command]) => {
      const fields = ["type: command", `command: ${command}`, ...rule ? [`"if": ${rule}`] : []];
      return fc.shuffledSubarray(fields, { minLength: fields.length });
    },
  );
const blockHandler = fc.tuple(
  fc.oneof(
    fieldsOf(INLINE_RULES, [...COMMANDS, ...BLOCK_COMMANDS]),
    fieldsOf(BLOCK_RULES, BLOCK_COMMANDS),
  ),
  fc.constantFrom("- ", "-\n  ", "- # first\n  "),
  fc.constantFrom("\n", "\n# note\n", "\n\n"),
).map(([fields, dash, gap]) => dash + indented(fields.join(gap), "  "));
const flowHandler = fc.tuple(
  fieldsOf(INLINE_RULES, COMMANDS),
  fc.constantFrom(", ", ",", ",\n", ", # note\n"),
  fc.constantFrom("}", " }", ",}", " # end\n}", ",\n}"),
).map(([fields, gap, end]) => `- {${indented(fields.join(gap) + end, "  ")}`);

const pages = fc.record({
  handlers: fc.array(fc.oneof(blockHandler, flowHandler), { minLength: 1, maxLength: 3 }),
  before: fc.constantFrom(
    "",
    "description: Use when: asked\n",
    "argument-hint:   [a] [b]\n",
    "x: 1\nx: 2\n",
  ),
  after: fc.constantFrom("", "\n# done", "\nmodel: haiku"),
  unit: fc.constantFrom("  ", "    ", "\t"),
  listMargin: fc.constantFrom("  ", "    "),
  newline: fc.constantFrom("\n", "\r\n"),
  mark: fc.constantFrom("", "\ufeff"),
}).map(({ handlers, before, after, unit, listMargin, newline, mark }) => {
  const groups = `- matcher: Bash # tool\n  hooks:${
    indented(`\n${handlers.join("\n")}`, listMargin)
  }`;
  const yaml = `${before}hooks:\n${unit}PreToolUse:${indented(`\n${groups}`, unit + unit)}${after}`;
  return mark + page(yaml).replaceAll("\n", newline);
});

Deno.test("switching a hook off and on again restores the bytes, in every style", () =>
  check(pages, fc.nat(), (text, pick) => {
    const entries = groupedEntries(valueOf(text));
    const index = pick % entries.length;
    const rule = entries[index].handler.if;
    const off = rule === undefined ? "HookwardenOff" : `HookwardenOff(${rule})`;
    const switched = set(text, { if: off }, index);
    assert.equal(groupedEntries(valueOf(switched))[index].handler.if, off);
    assert.equal(set(switched, { if: rule }, index), text);
  }));

const values = fc.oneof(
  fc.constant(undefined),
  fc.string({ unit: fc.constantFrom(..."ab -:#'\"\\\n\t,[}é\x85", "---", "no") }),
  fc.constantFrom(5, true, null, [], {}, ["a", { b: ["c: d"] }], { a: { b: "" } }),
);

Deno.test("any fields can be set, and the change can be taken back", () =>
  check(
    pages.filter((text) => !text.includes("!!str")),
    fc.dictionary(fc.constantFrom("type", "command", "if", "args"), values),
    (text, fields) => {
      const [entry] = groupedEntries(valueOf(text));
      const change = { ...setFields("", entry, fields), at: { path: entry.path } };
      const changed = edit(text, change);
      const [{ hooks: [found] }] = valueOf(changed).hooks.PreToolUse;
      assert.deepEqual(found, JSON.parse(JSON.stringify({ ...entry.handler, ...fields })));
      assert.deepEqual(valueOf(edit(changed, inverse(change))), valueOf(text));
    },
  ));

Deno.test("any handlers can be removed, and put back", () =>
  check(pages, fc.nat(7), (text, mask) => {
    const entries = groupedEntries(valueOf(text));
    const gone = entries.filter((_, index) => mask & (1 << index));
    const { text: fewer, made } = rewrite(text, removeHandlers("", gone), format);
    assert.equal(groupedEntries(valueOf(fewer)).length, entries.length - gone.length);
    assert.deepEqual(valueOf(edit(fewer, ...made.map(inverse).reverse())), valueOf(text));
  }));

Deno.test("an edit keeps comments, folding and quotes", () => {
  const cases = [
    [["command: a # why"], { if: "HookwardenOff" }, ["command: a # why", "if: HookwardenOff"]],
    [["command: 'a'  # why"], { command: "it's" }, ["command: 'it''s'  # why"]],
    [["command: $D/a"], { command: '"$D"/a' }, [`command: '"$D"/a'`]],
    [["command: >", "  cd $D", "  && a"], { command: 'cd "$D" && a\n' }, [
      "command: >",
      '  cd "$D"',
      "  && a",
    ]],
    [["command: | # why", "  a"], { command: "b\n  c\n" }, ["command: | # why", "  b", "    c"]],
    [["command: a"], { command: "a --- b" }, ['command: "a --\\x2d b"']],
    [["timeout: 5000 # ms", "command: a"], { timeout: 5 }, ["timeout: 5 # ms", "command: a"]],
    [["if: a", "command: a"], { if: undefined }, ["command: a"]],
    [["{command: a, # why", "if: b}"], { if: undefined }, ["{command: a # why", "}"]],
    [["command: a"], { args: ["no", "b"] }, ["command: a", "args:", "  - 'no'", "  - b"]],
  ];
  for (const [before, fields, after] of cases) {
    assert.equal(set(handler(...before), fields), handler(...after));
  }
});

Deno.test("a value that only the repair makes readable stays without quotes", () => {
  const [from, to] = [{ about: "Use when: asked" }, { about: "Use when: asked twice" }];
  const change = { kind: "set", file: "", at: { path: [] }, from, to };
  assert.equal(edit(page(`about:  ${from.about}`), change), page(`about:  ${to.about}`));
});

Deno.test("a key is renamed in its own quotes", () => {
  const rename = { kind: "rename", file: "", path: ["hooks"], from: "stop", to: "Stop" };
  for (
    const yaml of [
      "hooks:\n  stop: [] # why",
      "hooks: {'stop': []}",
      'a: b: c\nhooks:\n\t"stop":\n\t- 1',
    ]
  ) {
    assert.equal(edit(page(yaml), rename), page(yaml.replace("stop", "Stop")));
  }
});

Deno.test("a preview gives the lines of the file", () => {
  const text = handler("type: command", "timeout: 5000").replace("---\n", "---\n\n");
  const change = setFields("", groupedEntries(valueOf(text))[0], { timeout: 5 });
  assert.deepEqual(rewrite(text, [change], format).hunks(), [
    "@@ line 8: hooks.Stop[0].hooks[0].timeout @@",
    '- "timeout": 5000',
    '+ "timeout": 5',
  ]);
});

Deno.test("what cannot be edited exactly is refused with its cause", () => {
  const cases = [
    [page(`x: &h {command: a}\n${HEAD}        - *h`), /line 2 has an anchor/],
    [handler("command: a", "if: *r").replace("name: a", "name: &r a"), /line 7 is an alias/],
    [handler("<<: {if: a}", "command: a"), /line 6 merges keys/],
    [handler("if: a", "if: b"), /line 7 repeats a key/],
    [handler("if: |", "command: a"), /line 6 has an empty block scalar/],
    [page(`hooks: 1\n${HEAD}        - command: a`), /line 4 repeats a key/],
    [page("hooks: {Stop: [{hooks: [command: a]}]}"), /line 2 has a map without braces/],
    [handler("command: echo --- a"), /three dashes/],
    [handler("command: |", "  a", "  ---", "  b"), /three dashes/],
    [handler("command: 'a"), /not valid YAML at line/],
    [`\n${handler("command: a")}`, /very start/],
    ["# Title\n", /no frontmatter/],
  ];
  assert.throws(() => set(handler("timeout: !!int 5000"), { timeout: 5 }), /line 6 has a tag/);
  for (const [text, cause] of cases) assert.throws(() => set(text, { if: "HookwardenOff" }), cause);
});

Deno.test("stage() edits a Markdown file in its frontmatter, and keeps its byte order mark", async () => {
  const text = `\ufeff${handler("type: command", "command: a")}`;
  using box = sandbox({ files: { "project/SKILL.md": text } });
  const file = `${box.root}/project/SKILL.md`;
  const change = setFields(file, groupedEntries(valueOf(text))[0], { command: "b" });
  const [{ bytes }] = await stage(denoHost, [change]);
  assert.deepEqual(bytes, new TextEncoder().encode(text.replace("command: a", "command: b")));
});
