/** Writes docs/checks.md from the checks' own descriptions. A test fails while it is out of date. */

import { checksPage } from "./lib/checks_page.ts";

await Deno.writeTextFile(new URL("../docs/checks.md", import.meta.url), checksPage());
