/** Writes the JSON Schema of a suite. A test fails while it is out of date. */

import { PROJECT } from "./lib/process.ts";
import { SCHEMA_FILE, suiteSchema } from "./lib/suite_schema.ts";

await Deno.writeTextFile(
  `${PROJECT}/${SCHEMA_FILE}`,
  `${JSON.stringify(suiteSchema(), null, 2)}\n`,
);
