import { isFolder, modeOf } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import { clearWay, type Swap } from "../host/writing.ts";
import { prepareReplacement, writeTarget } from "./replace.ts";
import { type Edit, leftUnchanged } from "./stage.ts";

const CLIENT_LOCK_POLLS = 20;
const CLIENT_LOCK_POLL_MS = 25;

/** The client locks with a folder of this name. A file of that name is amplihack's, and stays. */
async function waitForClient(host: Host, file: string): Promise<void> {
  for (let poll = 0; poll < CLIENT_LOCK_POLLS && isFolder(host, `${file}.lock`); poll++) {
    await host.sleep(CLIENT_LOCK_POLL_MS);
  }
}

/** A change of mode alone, which needs no temporary file. */
function modeSwap(host: Host, file: string, expected?: number, mode?: number): Swap {
  return {
    make() {
      const isAsExpected = modeOf(host, file) === expected;
      if (isAsExpected && mode !== undefined) host.files.chmod(file, mode);
      return Promise.resolve(isAsExpected);
    },
    discard() {},
  };
}

/**
 * Edits that are made together or not at all. Everything that takes room on the disk, the means of
 * taking them back included, is written before the first file is touched.
 */
export class Batch {
  /** The edits that stand on disk now. */
  readonly made: Edit[] = [];
  readonly #forward = new Map<Edit, Swap>();
  readonly #back = new Map<Edit, Swap>();

  constructor(readonly host: Host, readonly edits: readonly Edit[]) {}

  /** Writes the temporary files, and changes nothing. */
  prepare(): void {
    for (const edit of this.edits) {
      try {
        this.#prepare(edit);
      } catch (error) {
        throw leftUnchanged(edit.file, error);
      }
    }
  }

  #prepare(edit: Edit): void {
    const { host } = this;
    const { file, old, bytes, oldMode, mode } = edit;
    if (old === undefined || bytes === undefined) {
      this.#forward.set(edit, modeSwap(host, file, oldMode, mode));
      this.#back.set(edit, modeSwap(host, file, mode, oldMode));
      return;
    }
    const target = writeTarget(host, file);
    clearWay(host, target);
    const access = old ? host.files.stat(target) : undefined;
    const newAccess = access && { ...access, mode: mode ?? access.mode };
    this.#forward.set(edit, prepareReplacement(host, target, old, bytes, newAccess));
    // Once the last edit is made, all are, so that one is never taken back.
    if (edit === this.edits.at(-1)) return;
    this.#back.set(edit, prepareReplacement(host, target, bytes, old, access));
  }

  /** Makes the edits in turn. Stops at a file that another writer got to first, and gives it. */
  async make(): Promise<string | undefined> {
    const { host } = this;
    for (const [edit, swap] of this.#forward) {
      const { file, bytes, oldMode } = edit;
      try {
        if (bytes !== undefined) await waitForClient(host, file);
        if (oldMode !== undefined && modeOf(host, file) !== oldMode) return file;
        if (!await swap.make()) return file;
      } catch (error) {
        throw leftUnchanged(file, error);
      }
      this.made.push(edit);
    }
    return undefined;
  }

  /** Takes back what it can of an unfinished batch. The rest stays in `made`. */
  async takeBack(): Promise<void> {
    for (const edit of this.made.splice(0)) {
      try {
        if (!await this.#back.get(edit)?.make()) this.made.push(edit);
      } catch {
        this.made.push(edit);
      }
    }
  }

  /** Removes the temporary files that are left. */
  discard(): void {
    for (const swap of [...this.#forward.values(), ...this.#back.values()]) swap.discard();
  }
}
