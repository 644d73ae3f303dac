import assert from "node:assert/strict";
import { lineOf, on, PROJECT_FILE, sandbox, USER } from "../support/sandbox.ts";
import { sarifFaults } from "../support/sarif.ts";

function doctorLog() {
  using box = sandbox({
    files: { [USER]: on("stop", "echo a"), [PROJECT_FILE]: on("Stop", "@ROOT@/gone.sh") },
  });
  const { code, stdout } = box.run(["doctor", "--format", "sarif"]);
  const { findings } = box.json(["doctor"]);
  return { code, log: JSON.parse(stdout), findings, line: lineOf(box.text(USER), '"stop"') };
}

Deno.test("doctor's SARIF is valid, and has each finding at its place", () => {
  const { code, log, findings, line } = doctorLog();
  assert.deepEqual([code, sarifFaults(log)], [1, []]);
  const { results } = log.runs[0];
  assert.deepEqual(
    results.map(({ ruleId, level }) => [ruleId, level]),
    findings.map(({ check, severity }) => [check, severity]),
  );
  const places = results.map(({ locations }) => locations[0].physicalLocation);
  const at = (uri) => places.filter(({ artifactLocation }) => uri.test(artifactLocation.uri));
  assert.equal(at(/^\.claude\/settings\.json$/)[0].artifactLocation.uriBaseId, "SRCROOT");
  const outside = at(/^file:\/\/\/.*\/home\/\.claude\/settings\.json$/);
  assert.ok(outside.some(({ region }) => region.startLine === line));
});

Deno.test("the SARIF check refuses each kind of fault", () => {
  const { log } = doctorLog();
  const [run] = log.runs;
  const spoilt = (fields) => ({
    ...log,
    runs: [{ ...run, results: [{ ...run.results[0], ...fields }] }],
  });
  const physicalLocation = { artifactLocation: { uri: "a b" }, region: { startLine: 0 } };
  const faults = sarifFaults(
    spoilt({ level: "loud" }),
    spoilt({ stray: 1 }),
    spoilt({ message: undefined }),
    spoilt({ ruleId: "other", locations: [{ physicalLocation }] }),
  ).join("\n");
  const expected = [/"loud"/, /stray/, /'message' is missing/, /unlisted/, /bad URI/, /bad region/];
  for (const fault of expected) assert.match(faults, fault);
});
