import { interruption } from "../host/processes.ts";
import { isTerminal, write } from "../host/terminal.ts";
import { fit } from "../text/layout.ts";
import { counted } from "../text/words.ts";
import {
  type CaseReport,
  testHooks,
  type TestReport,
  type TestRequest,
} from "../features/try/suite/test.ts";
import { exitCode, present, type WritingFlags } from "./common.ts";
import type { Screen } from "./screen.ts";

export interface TestFlags extends WritingFlags, Pick<TestRequest, "trust" | "jobs"> {
  pluginDir?: readonly string[];
}

const INDENT = "    ";
const STDERR_CHARS = 200;

function drawCase(screen: Screen, one: CaseReport): void {
  const { name, passed, failures, runs, planned } = one;
  if (passed && planned) {
    const names = planned.map(({ name }) => name).join(", ") || "no hook";
    return screen.line("· ", name, ["dim", `  ${names}`]);
  }
  if (passed) return screen.line(["green", "✓ "], name);
  screen.line(["red", "✗ "], name, ["dim", `  ${screen.place(one)}`]);
  for (const failure of failures) screen.paragraph(INDENT, failure);
  for (const { name, stderr } of runs.filter(({ broke, stderr }) => broke && stderr.trim())) {
    // An interpreter names the error last.
    const last = stderr.trim().split("\n").at(-1) ?? "";
    screen.paragraph(INDENT, `${name} printed: ${fit(last, STDERR_CHARS)}`, "dim");
  }
}

function draw(screen: Screen, { cases, dryRun }: TestReport): void {
  for (const one of cases) drawCase(screen, one);
  screen.gap();
  const passed = cases.filter(({ passed }) => passed).length;
  const failed = cases.length - passed;
  screen.line([
    failed > 0 ? "red" : "green",
    dryRun
      ? `Dry run: nothing was run. Of ${counted(cases.length, "case")}, ${failed} cannot pass.`
      : `${passed} passed, ${failed} failed`,
  ]);
}

function showProgress(done: number, total: number): void {
  const line = `${done} of ${counted(total, "case")} done`;
  // The cursor stays at the start, so that an error overwrites the line.
  write("stderr", `${done < total ? line : " ".repeat(line.length)}\r`);
}

export async function run(flags: TestFlags, ...files: string[]): Promise<number> {
  const onProgress = isTerminal("stderr") ? showProgress : undefined;
  const request = { ...flags, files, onProgress, signal: interruption() };
  const { passed } = await present(testHooks, request, draw, { pluginDirs: flags.pluginDir });
  return exitCode(passed);
}
