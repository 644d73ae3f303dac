/** Fills the cache. It stands apart so that a hook which finds its answer there loads none of this. */

import { cached, uncached } from "../host/cached.ts";
import { oldestIn } from "../host/folders.ts";
import { recording } from "../host/recording.ts";
import { writeOwnFile } from "../host/writing.ts";
import { Machine } from "../inventory/machine.ts";
import { cacheDir, cacheFile, cacheText } from "./cache.ts";

const MOST_RECORDS = 500;

/**
 * Does `work`, and keeps what `answerOf` makes of its result for `cachedAnswer`. Nothing is kept if
 * that is undefined, or if the work wrote anything.
 */
export async function caching<Result, T>(
  { session }: Machine,
  question: string,
  work: (machine: Machine) => Promise<Result>,
  answerOf: (result: Result) => T | undefined,
): Promise<Result> {
  const real = uncached(session.host);
  const { host, evidence } = recording(real);
  const result = await work(new Machine({ ...session, host: cached(host) }));
  try {
    const answer = answerOf(result);
    const found = answer !== undefined && evidence();
    if (!found) return result;
    const file = cacheFile(session, question);
    await writeOwnFile(real, file, cacheText(session, answer, found));
    for (const old of oldestIn(real, cacheDir(session), MOST_RECORDS - 1, file)) {
      real.files.remove(old);
    }
  } catch {
    // Without the record the next run is slower, and no less right.
  }
  return result;
}
