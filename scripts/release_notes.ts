/** Prints this version's section of the changelog. */

import { VERSION } from "../src/state/version.ts";
import { sectionOf } from "./lib/changelog.ts";
import { main, PROJECT, say } from "./lib/process.ts";

await main(async () => say(sectionOf(await Deno.readTextFile(`${PROJECT}/CHANGELOG.md`), VERSION)));
