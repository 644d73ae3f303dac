import { asObject, type JsonObject } from "../text/json.ts";
import { parseYaml, type Yaml } from "../text/yaml.ts";
import { repairYaml } from "./frontmatter.ts";

export interface YamlReading {
  parsed: Yaml;
  /** The text that was parsed in the end: the given one, or its repair. */
  read: string;
  fields: JsonObject;
}

/** Parses frontmatter as the client does: as it stands, and failing that, after a repair. */
export function readFrontmatterYaml(yaml: string): YamlReading {
  const strict = parseYaml(yaml);
  const read = strict.state === "invalid" ? repairYaml(yaml) : yaml;
  const parsed = strict.state === "invalid" ? parseYaml(read) : strict;
  const fields = parsed.state === "parsed" ? asObject(parsed.value) : {};
  // The second try can succeed by turning the hooks into a string, which loses them all the same.
  const isLost = strict.state === "invalid" && typeof fields.hooks === "string";
  return { parsed: isLost ? strict : parsed, read, fields };
}
