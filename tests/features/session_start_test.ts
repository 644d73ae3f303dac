import assert from "node:assert/strict";
import { ALL, machine, REMOVED } from "../support/amplihack.ts";
import { finished, has, posixTest, sandbox, USER } from "../support/sandbox.ts";

async function startWith(box, input, { closes = true, ...options } = {}) {
  const child = box.spawn(["session-start"], { stdin: "piped", ...options });
  const writer = child.stdin.getWriter();
  // The hook may well finish without reading.
  await writer.write(new TextEncoder().encode(input)).catch(() => {});
  if (closes) await writer.close().catch(() => {});
  const result = finished(await child.output());
  if (!closes) await writer.close().catch(() => {});
  assert.equal(result.code, 0);
  return result.stdout;
}

const ANNOUNCED = `${JSON.stringify({ systemMessage: REMOVED })}\n`;

for (
  const [what, input, closes] of [["empty", "", true], ["broken", "{ nope", true], [
    "never closed",
    "",
    false,
  ]]
) {
  Deno.test(`session-start falls back on the working folder when stdin is ${what}`, async () => {
    using box = sandbox(machine(ALL, ALL));
    assert.equal(await startWith(box, input, { closes }), ANNOUNCED);
  });
}

Deno.test("session-start takes the folder from the payload, even if stdin stays open", async () => {
  using box = sandbox(machine(ALL, ALL));
  const payload = JSON.stringify({ cwd: `${box.root}/project` });
  assert.equal(await startWith(box, payload, { cwd: "bin", closes: false }), ANNOUNCED);
});

Deno.test("CLAUDE_PROJECT_DIR outranks the payload", async () => {
  using box = sandbox(machine(ALL, ALL));
  const payload = JSON.stringify({ cwd: `${box.root}/project` });
  assert.equal(
    await startWith(box, payload, { env: { CLAUDE_PROJECT_DIR: `${box.root}/bin` } }),
    "",
  );
});

Deno.test("session-start cleans the file under CLAUDE_CONFIG_DIR, and no other", () => {
  const more = {
    env: { CLAUDE_CONFIG_DIR: "@ROOT@/config" },
    files: { "config/settings.json": ALL },
  };
  using box = sandbox(machine(ALL, ALL, more));
  const before = box.text(USER);
  assert.equal(box.start(), REMOVED);
  assert.deepEqual(box.value("config/settings.json"), { hooks: {} });
  assert.equal(box.text(USER), before);
});

Deno.test("session-start sees the folders recorded at home when the user file moves the rest", () => {
  const env = { CLAUDE_CONFIG_DIR: "@ROOT@/config" };
  const files = {
    "config/settings.json": ALL,
    "home/.claude.json": { projects: { "@ROOT@/other": {} } },
    "other/README.md": "",
  };
  using box = sandbox(machine({ env }, ALL, { env, files }));
  const before = box.text("config/settings.json");
  assert.notEqual(box.start(), REMOVED);
  assert.equal(box.text("config/settings.json"), before);
  box.write(USER, {});
  assert.equal(box.run(["cleanup"]).code, 0);
  assert.deepEqual(box.value("config/settings.json"), { hooks: {} });
});

Deno.test("cleanup works on the file that the user file moves the settings to", () => {
  const user = { ...ALL, env: { CLAUDE_CONFIG_DIR: "@ROOT@/config" } };
  using box = sandbox(machine(user, ALL, { files: { "config/settings.json": ALL } }));
  const before = box.text(USER);
  assert.equal(box.run(["cleanup"]).code, 0);
  assert.deepEqual(box.value("config/settings.json"), { hooks: {} });
  assert.equal(box.text(USER), before);
});

Deno.test("session-start exits 0 with no home, no folder, or wrong arguments", () => {
  using box = sandbox(machine(ALL, ALL));
  assert.equal(box.start({ env: { HOME: undefined, USERPROFILE: undefined } }), "");
  assert.equal(box.start({ env: { CLAUDE_PROJECT_DIR: `${box.root}/gone` } }), "");
  assert.equal(box.run(["session-start", "--nope"]).code, 0);
  assert.equal(Object.keys(box.value(USER).hooks).length, 7);
});

Deno.test("session-start needs no PATH", () => {
  using box = sandbox(machine(ALL, ALL));
  assert.equal(box.start({ env: { PATH: "" } }), REMOVED);
});

posixTest("session-start prints plain text on a terminal", () => {
  using box = sandbox(machine(ALL, ALL));
  const through = ["/bin/sh", "-c", 'script -qec "$0 $*" /dev/null'];
  assert.equal(box.run(["session-start"], { through }).stdout.trim(), REMOVED);
}, has("script"));

Deno.test("--dry-run gives a reason per hook and the diff, and writes nothing", () => {
  const global = JSON.stringify({ env: { KEY: "private" }, ...ALL });
  using box = sandbox(machine(global, { hooks: { Stop: ALL.hooks.Stop } }));
  const before = box.text(USER);
  for (const command of ["cleanup", "session-start"]) {
    const { stdout } = box.run([command, "--dry-run"]);
    assert.equal(stdout.match(/^ +the project has no copy$/gm).length, 7);
    assert.match(stdout, /^remove +\w{7} +Stop/m);
    assert.match(stdout, /^- "Stop": \[$/m);
    assert.doesNotMatch(stdout, /private|Removed/);
  }
  assert.equal(box.text(USER), before);
  assert.deepEqual(box.names("home/.local"), ["bin"]);
});
