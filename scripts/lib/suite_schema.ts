import { toJsonSchema } from "@valibot/to-json-schema";
import { SUITE } from "../../src/features/try/suite/format.ts";

export const SCHEMA_FILE = "schemas/hooks.test.schema.json";

/** The JSON Schema of a suite, from the validator that `test` uses. */
export function suiteSchema(): object {
  // By its output, a pipe leaves out the step that tells a map from a list, as `type` does that.
  const schema = toJsonSchema(SUITE, { typeMode: "output" });
  return { title: "A suite for hookwarden test", ...schema };
}
