import { existsSync } from "node:fs";
import { shortHash } from "../../src/text/hash.ts";
import { inTempFolder } from "../lib/process.ts";
import { type Case, readCase } from "../recorder/case.ts";
import { clientBinary, observe } from "../recorder/observe.ts";

/** The file in `folder` with the client's answer to a case. The client is asked only once. */
export async function recordingOf(generated: Case, folder: string): Promise<string> {
  const path = `${folder}/${shortHash(JSON.stringify(generated))}.json`;
  if (existsSync(path) && readCase(path).fired) return path;
  // Not `writeInto`, which would replace the placeholder for the root.
  const save = (value: Case) => Deno.writeTextFile(path, `${JSON.stringify(value, null, 2)}\n`);
  await save(generated);
  await save({
    ...generated,
    ...await inTempFolder((root) => observe(path, root, clientBinary())),
  });
  return path;
}
