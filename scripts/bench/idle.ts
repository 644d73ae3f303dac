import { inTempFolder } from "../lib/process.ts";
import { environmentOf, layOut } from "../lib/tree.ts";
import { timeAll } from "./measure.ts";
import { setupOf, SIZES } from "./setups.ts";
import type { Subject } from "./subjects.ts";

const SETTLING_MS = 2100;

/** Times only the session hook with nothing to say, which takes seconds. */
export async function idleReport(subject: Subject, rounds: number): Promise<string> {
  const lines = [];
  for (const size of ["typical", "heavy"] as const) {
    const [empty = NaN, idle = NaN] = await inTempFolder(async (root) => {
      const tree = setupOf(SIZES[size], root);
      layOut(tree, root);
      const cwd = `${root}/project`;
      const env = { ...environmentOf(tree, root), CLAUDE_PROJECT_DIR: cwd };
      const trials = [subject.empty, subject.program]
        .map((program) => ({ name: program, program, args: ["session-start"], expect: /^$/ }));
      // Only a start that writes nothing, and meets no fresh file, is cached.
      timeAll(trials, 0, { cwd, env });
      await new Promise((resolve) => setTimeout(resolve, SETTLING_MS));
      return [...timeAll(trials, rounds, { cwd, env }).values()];
    });
    const times = `${idle.toFixed(1)} ms against ${empty.toFixed(1)} ms`;
    lines.push(`${subject.name}, ${size}: ${(idle / empty).toFixed(2)}x (${times})`);
  }
  return lines.join("\n");
}
