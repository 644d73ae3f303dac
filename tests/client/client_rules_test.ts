import assert from "node:assert/strict";
import { differencesFrom } from "../../scripts/sdk/differences.ts";
import { allowsUrl } from "../../src/client/allowed_urls.ts";
import { defaultTimeout, EVENTS } from "../../src/client/events.ts";
import { openedProjects } from "../../src/client/projects.ts";
import { validateSettings } from "../../src/client/validation.ts";
import { parseYaml } from "../../src/text/yaml.ts";
import { CASES_DIR, readCase } from "../../scripts/recorder/case.ts";
import { MANAGED, on, sandbox, USER } from "../support/sandbox.ts";

/** A pattern, a URL, and whether the client sent the request. */
const RECORDED_URLS = [
  ["http://LOCALHOST:9/*", "http://localhost:9/a", true],
  ["http://localhost:9/*", "http://LOCALHOST:9/a", true],
  ["HTTP://localhost:9/*", "http://localhost:9/a", true],
  ["http://localhost:9/*", "HTTP://localhost:9/a", true],
  ["http://localhost:9/A", "http://localhost:9/a", false],
  ["http://LOCAL*:9/*", "http://localhost:9/a", true],
  ["http://localhost:9", "http://localhost:9/a", true],
  ["http://localhost:9", "http://localhost:9/", true],
  ["http://localhost:9/", "http://localhost:9", true],
  ["http://localhost*", "http://localhost:9/a", true],
  ["http://localhost/*", "http://localhost:9/a", false],
  ["http://localhost:*", "http://localhost:9/a", true],
  ["http://localhost:*/a", "http://localhost/a", true],
  ["http://localhost:80/a", "http://localhost/a", true],
  ["http://localhost/a", "http://localhost:80/a", true],
  ["*", "http://localhost:9/a", true],
  ["*/a", "http://localhost:9/a", false],
  ["*LOCALHOST*", "http://localhost:9/a", false],
  ["*localhost*", "http://localhost:9/a", false],
  ["*://localhost:9/a", "http://localhost:9/a", true],
  ["http://*", "http://localhost:9/a", true],
  ["http://*/a", "http://localhost:9/b/a", false],
  ["http://*/a", "http://localhost:9/a", true],
  ["http://*.x/*", "http://localhost:9/b.x/a", false],
  ["http://localhost:9/a", "http://localhost:9/a?x=1", false],
  ["http://localhost:9/a", "http://localhost:9/a#x", true],
  ["http://localhost:9/a", "http://u:p@localhost:9/a", true],
  ["http://localhost:9/a/*", "http://localhost:9/a/../b", false],
  ["http://localhost:9/a", "http://localhost.:9/a", true],
  ["localhost:9/*", "http://localhost:9/a", false],
  ["http://localhost:9/*", "http://localhost:9", true],
  ["http://localhost:9/a?x=*", "http://localhost:9/a?x=1", true],
  ["http://localhost", "http://localhost:9/a", false],
  ["http://*:9", "http://localhost:9/a", true],
  ["http://127.0.0.*/*", "http://127.0.0.1:9/a", true],
  ["http://*host/*", "http://localhost:9/a", true],
  ["http://localhost:9/*", "http://localhost:9/a?x=1", true],
];

const HANDLERS = {
  http: { type: "http", url: "http://localhost:9/a" },
  prompt: { type: "prompt", prompt: "p" },
  agent: { type: "agent", prompt: "p" },
  mcp_tool: { type: "mcp_tool", server: "s", tool: "t" },
};

Deno.test("allowedHttpHookUrls is matched part by part, as recorded", () => {
  assert.deepEqual(
    RECORDED_URLS.filter(([pattern, url, sent]) => allowsUrl(pattern, url) !== sent),
    [],
  );
});

Deno.test("a managed list of URLs fails closed, and only it binds a managed hook", () => {
  const hook = on("Stop", HANDLERS.http);
  for (
    const [managed, user, status] of [
      [{ allowedHttpHookUrls: "x" }, hook, "off"],
      [{ allowedHttpHookUrls: [1, "http://a/"] }, hook, "off"],
      [{ allowedHttpHookUrls: [1, "*"] }, hook, "runs"],
      [hook, { allowedHttpHookUrls: [] }, "runs"],
      [{ ...hook, allowedHttpHookUrls: [] }, {}, "off"],
    ]
  ) {
    using box = sandbox({ files: { [MANAGED]: managed, [USER]: user } });
    assert.equal(box.hooks()[0].status, status, JSON.stringify([managed, user]));
  }
});

Deno.test("a handler type that the event refuses is off, and one never recorded is uncertain", () => {
  const hooks = Object.fromEntries(
    [...EVENTS.keys()].map((event) => [event, [{ hooks: Object.values(HANDLERS) }]]),
  );
  using box = sandbox({ files: { [USER]: { hooks } } });
  const refused = (listed) =>
    listed.filter(({ reason }) => reason?.code === "unsupported-type").map(({ type }) => type)
      .sort();
  const byEvent = Object.groupBy(box.hooks(), ({ event }) => event);
  assert.deepEqual(refused(byEvent.Setup), ["agent", "http", "mcp_tool", "prompt"]);
  assert.deepEqual(refused(byEvent.SessionStart), ["agent", "http", "prompt"]);
  assert.deepEqual(refused(byEvent.SessionEnd), ["agent", "prompt"]);
  assert.deepEqual(refused(byEvent.PermissionRequest), ["agent"]);
  assert.deepEqual(refused(byEvent.Stop), []);
  assert.equal(refused(box.hooks("--event", "SessionStart", "--match", "startup")).length, 4);
  assert.deepEqual(
    // On Windows a policy in the registry casts doubt on every hook.
    byEvent.Notification.filter(({ uncertain }) => uncertain && !/registry/.test(uncertain)).map((
      { type },
    ) => type).sort(),
    ["agent", "prompt"],
  );
});

Deno.test("the default timeouts are the recorded ones", () => {
  const events = ["UserPromptSubmit", "PreModelSwitch", "MessageDisplay", "SessionEnd", "Stop"];
  assert.deepEqual(events.map(defaultTimeout), [30, 30, 10, 1.5, 600]);
});

Deno.test("every bad setting is reported, and an unknown key behind a comment is left unjudged", () => {
  const bad = validateSettings({ sandbox: { a: 1, enabled: 1 }, allowedMarketplaces: 1 }, false);
  assert.deepEqual(bad.defects.map(({ path }) => path), [["sandbox", "enabled"], [
    "allowedMarketplaces",
  ]]);
  const unknown = validateSettings({ attribution: { _comment: "", novel: 1 } }, false);
  assert.deepEqual([unknown.defects, unknown.unjudged], [[], ["attribution", "novel"]]);
  const known = { disableAutoMode: "disable", sandbox: { network: { allowMachLookup: ["a"] } } };
  assert.equal(validateSettings(known, false).unjudged, undefined);
});

Deno.test("doctor names a record of plugins that starts with a byte order mark", () => {
  for (
    const [name, file] of [["plugin-records-bom", "installed_plugins.json"], [
      "plugin-marketplaces-bom",
      "known_marketplaces.json",
    ]]
  ) {
    using box = sandbox(readCase(`${CASES_DIR}/${name}.json`));
    const findings = box.json(["doctor"]).findings.filter(({ message }) =>
      message.includes("byte order mark")
    );
    assert.deepEqual(findings.map(({ file }) => file.split("/").at(-1)), [file]);
    assert.equal(box.hooks()[0].status, "off");
  }
});

Deno.test("the record of opened folders names the file that it came from", () => {
  using box = sandbox({ files: { "home/.claude.json": { projects: { "/new": {} } } } });
  const read = () => {
    const projects = openedProjects(box.session());
    return [projects.file.slice(box.root.length), ...projects.keys()];
  };
  assert.deepEqual(read(), ["/home/.claude.json", "/new"]);
  box.write("home/.claude/.config.json", { projects: { "/old": {} } });
  assert.deepEqual(read(), ["/home/.claude/.config.json", "/old"]);
});

Deno.test("frontmatter that only mentions hooks is no finding, even when it is broken", () => {
  const page = '---\ndescription: "React hooks" in C:\\src\n---\n';
  using box = sandbox({
    files: { "project/.claude/skills/s/SKILL.md": page, "project/.claude/agents/a.md": page },
  });
  assert.deepEqual(box.json(["doctor"]).findings.filter(({ file }) => file?.endsWith(".md")), []);
});

Deno.test("lenient YAML keeps its text and its lines, and has a limit", () => {
  const parsed = parseYaml("a: [\n  x\n]\nb: ,\x1b\nc:\n  - 1\n  - 2\n");
  assert.deepEqual(parsed.value, { a: ["x"], b: ",\x1b", c: [1, 2] });
  assert.equal(parsed.lineOf(["c", 1]), 7);
  assert.equal(parseYaml("a: [\n]\n".repeat(200)).state, "over-limit");
});

Deno.test("the comparison with the SDK names each kind of gap", () => {
  const { faults } = differencesFrom({
    events: [...[...EVENTS.keys()].filter((event) => event !== "Setup"), "Novel"],
    tools: ["FileEdit", "Novel"],
    settings: [{ verbose: true }, { sandbox: { novel: 1 } }, { tui: "novel" }, {
      hooks: { a: [{ hooks: [{ ...HANDLERS.agent, novel: 1 }] }] },
    }],
  });
  assert.deepEqual(faults, [
    "event Novel is missing",
    "event Setup is no longer declared",
    "tool Novel is missing",
    "setting sandbox.novel is missing",
    "setting tui rejects a declared value",
    "field novel of agent handlers is missing",
  ]);
});
