import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { command, group, PROJECT_FILE, sandbox, USER } from "../support/sandbox.ts";

const OURS = "/opt/tools/amplihack/hooks/stop.py";
const SETTINGS = {
  hooks: { Stop: [group(undefined, OURS, command("echo «größe» 深い", { timeout: 5000 }))] },
};
const pretty = JSON.stringify(SETTINGS, null, 2);

const FORMS = {
  "a byte order mark": `\ufeff${pretty}`,
  "CRLF": pretty.replaceAll("\n", "\r\n"),
  "tabs": JSON.stringify(SETTINGS, null, "\t"),
  "no spaces at all": JSON.stringify(SETTINGS),
  "escapes for all but ASCII": pretty.replace(
    /[^\n -~]|(?<=")\/|(?<=tools\/)a/g,
    (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`,
  ),
  "UTF-16, as PowerShell saves it": Buffer.from(`\ufeff${pretty}\r\n`, "utf16le"),
};

/** What list, doctor and cleanup make of the file, without paths and lines. */
function results(content, cwd = "project") {
  using box = sandbox({
    cwd,
    files: { [USER]: content, [PROJECT_FILE.replace("project", cwd)]: content },
  });
  return {
    hooks: box.hooks().map(({ id, command, status }) => [id, command, status]),
    findings: box.json(["doctor"]).findings.map((
      { check, hook, message },
    ) => [check, hook, message]),
    removed: box.json(["cleanup"]).removed,
    left: box.hooks().map(({ id }) => id),
  };
}

const expected = results(pretty);

for (const [form, content] of Object.entries(FORMS)) {
  Deno.test(`a settings file with ${form} gives the same results as a plain one`, () => {
    assert.equal(expected.removed, 1);
    assert.deepEqual(results(content), expected);
  });
}

Deno.test("a project whose path has spaces and accents gives the same results", () => {
  assert.deepEqual(results(pretty, "mes projets/été 2027"), expected);
});

Deno.test("a form that the client rejects is named as the cause", () => {
  const bigEndian = Buffer.from(`\ufeff${pretty}`, "utf16le").swap16();
  using box = sandbox({ files: { [USER]: bigEndian } });
  assert.match(
    box.json(["doctor"]).findings.at(-1).message,
    /UTF-16 without a little-endian byte order mark/,
  );
});
