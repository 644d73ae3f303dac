import { rmSync } from "node:fs";
import { writeInto } from "../../scripts/lib/tree.ts";

/** The least that is a Windows program for x86_64: both headers and one empty section. */
export const WINDOWS_PROGRAM = new Uint8Array(96);
WINDOWS_PROGRAM.set([0x4d, 0x5a, 0, 0, 0x50, 0x45, 0, 0, 0x64, 0x86, 1]);
WINDOWS_PROGRAM[26] = 2;
WINDOWS_PROGRAM[60] = 4;

const TOOLS = "awk basename bash cat chmod cp curl cut date dirname env find git grep head ls " +
  "mkdir mv rm sed sh sleep sort tail tee timeout touch tr uname wc xargs";

let folder;

/** A Git Bash to be found and judged, never started, so that no test depends on the machine's own. */
export function gitBash() {
  if (!folder) {
    folder = Deno.realPathSync(Deno.makeTempDirSync()).replaceAll("\\", "/");
    for (const name of TOOLS.split(" ")) writeInto(folder, `usr/bin/${name}.exe`, WINDOWS_PROGRAM);
    addEventListener("unload", () => rmSync(folder, { recursive: true }));
  }
  return `${folder}/usr/bin/bash.exe`;
}
