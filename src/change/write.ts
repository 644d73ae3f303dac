import { attempt, causeOf, Failure } from "../host/errors.ts";
import { isFolder, modeOf, realOrGiven, statOf } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { parent } from "../host/paths.ts";
import { writeOwnFile } from "../host/writing.ts";
import { holds } from "./replace.ts";
import type { Edit } from "./stage.ts";

/** The file was replaced, but reading it back did not show what was written. */
export class Unconfirmed extends Failure {}

export function confirmEdit(host: Host, { file, bytes, mode }: Edit): void {
  const isAsWritten = (bytes === undefined || attempt(() => holds(host, file, bytes))) &&
    (mode === undefined || attempt(() => modeOf(host, file)) === mode);
  if (!isAsWritten) {
    throw new Unconfirmed(`Wrote ${file}, but reading it back did not confirm the change`);
  }
}

/** Writes a file that the user asked for, such as a baseline. Unlike our state, others may read it. */
export async function writeOutput(host: Host, path: string, text: string): Promise<void> {
  try {
    const target = realOrGiven(host, path);
    const mode = statOf(host, target)?.mode ?? 0o644;
    if (!isFolder(host, parent(target))) throw new Failure("its folder does not exist");
    await writeOwnFile(host, target, text);
    if (host.platform !== "windows") host.files.chmod(target, mode & 0o7777);
  } catch (error) {
    throw new Failure(`Cannot write ${path}: ${causeOf(error)}`);
  }
}
