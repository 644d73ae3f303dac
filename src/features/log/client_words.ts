import { STATED_PROBLEMS } from "../../client/protocol/problems.ts";
import { type Run, toolOn } from "./run.ts";

const { unstarted, refused, pluginGone, rejected, heldOpen, serverAbsent, badAnswer } =
  STATED_PROBLEMS;

type Reading = (rest: string) => Partial<Run>;

/** The exit code beside these is the client's invention. */
const neverRan = (problem: Run["problem"]): Reading => (stderr) => ({
  stated: "failed",
  problem,
  exitCode: undefined,
  stderr,
});

/** How each text starts that the client records where a hook's stderr would be. */
const OPENINGS: readonly (readonly [RegExp, Reading])[] = [
  [/^No stderr output$/, () => ({ stderr: "" })],
  [
    /^Failed to run: Hook returned incorrect event name.{0,200}? Full stdout: /,
    (stdout) => ({ stdout, stderr: "", exitCode: undefined }),
  ],
  [
    /^(?:Failed to run: )?Hook (?:JSON output validation failed|output looks like a JSON object)/,
    () => ({ stated: "failed", problem: rejected, stderr: "" }),
  ],
  [/^Failed to run: (?=Hook .{0,200}references \$\{)/, neverRan(refused)],
  [/^Failed to run: (?=Plugin directory does not exist)/, neverRan(pluginGone)],
  [
    /^Error occurred while executing hook command: (?=Executable not found in \$PATH: ")/,
    (rest) => neverRan({ ...unstarted, lacking: rest.split('"')[1] })(rest),
  ],
  [/^(?:Failed to run|Error occurred while executing hook command): /, neverRan(unstarted)],
  [/^(?=JSON validation failed$)/, (stderr) => ({ ...neverRan(badAnswer)(stderr), stdout: "" })],
  [
    /^(?=MCP server '.*' not connected$)/,
    (rest) => ({ ...neverRan(serverAbsent)(rest), command: toolOn(rest.split("'")[1]) }),
  ],
  [
    /^Hook script appears to be missing .*? exited 2 with: /s,
    (rest) => ({ stderr: rest.replace(/\. Treating as non-blocking.*/s, "") }),
  ],
  [
    /^hook output parsed as a document that grants/,
    () => ({ isHeldOpen: true, problem: heldOpen, exitCode: undefined, stderr: "" }),
  ],
  [
    /^blocked \(exit 2\); its output could not be processed/,
    () => ({ problem: rejected, stderr: "" }),
  ],
  [
    /^timed out; blocking because onFailure/,
    () => ({ stated: "timeout", exitCode: undefined, stderr: "" }),
  ],
  [
    /^failed; blocking because onFailure is "block"\s*/,
    (stderr) => ({ stderr, blocksOnFailure: true, exitCode: undefined }),
  ],
];

/** Parts what a hook wrote to stderr from what the client has put in its place or around it. */
export function readStderr(written: string): Partial<Run> {
  const recorded = written.replace(/^Failed with non-blocking status code: /, "");
  for (const [opening, read] of OPENINGS) {
    const found = opening.exec(recorded);
    if (found) return read(recorded.slice(found[0].length));
  }
  return { stderr: recorded };
}
