import { absolute, parent } from "../../host/paths.ts";
import { asObject, asText, isObject, type JsonObject, own } from "../../text/json.ts";
import {
  anything,
  checkFields,
  type Fields,
  fields,
  flag,
  number,
  text,
  texts,
} from "../shapes.ts";

/** What the client's common tools take and give. */
interface ToolShape {
  /** A harmless input, with every required field. `file` is a scratch file. */
  sample(file: string): JsonObject;
  /** The fields that an input must have, and those that it may. */
  required: Fields;
  optional: Fields;
  /** What the client fills in before any hook sees the input. */
  defaults?: JsonObject;
  response(input: JsonObject): JsonObject;
}

export const SAMPLE_TEXT = "hello\n";

const SHELL_TOOL: ToolShape = {
  sample: () => ({ command: "echo hello", description: "Print a greeting" }),
  required: fields(["command", text]),
  optional: fields(["description", text], ["timeout", number], [
    "run_in_background dangerouslyDisableSandbox",
    flag,
  ]),
  response: () => ({
    stdout: "hello",
    stderr: "",
    interrupted: false,
    isImage: false,
    noOutputExpected: false,
  }),
};

const search = (optional: Fields): ToolShape => ({
  sample: (file) => ({ pattern: "hello", path: parent(file) }),
  required: fields(["pattern", text]),
  optional,
  response: () => ({ filenames: [], numFiles: 0 }),
});

const TOOLS: Readonly<Record<string, ToolShape>> = {
  Bash: SHELL_TOOL,
  PowerShell: SHELL_TOOL,
  Write: {
    sample: (file) => ({ file_path: file, content: SAMPLE_TEXT }),
    required: fields(["file_path content", text]),
    optional: fields(),
    response: ({ file_path: filePath, content }) => ({
      type: "create",
      filePath,
      content,
      structuredPatch: [],
      originalFile: null,
      userModified: false,
    }),
  },
  Edit: {
    sample: (file) => ({ file_path: file, old_string: "hi", new_string: "hello" }),
    required: fields(["file_path old_string new_string", text]),
    optional: fields(["replace_all", flag]),
    defaults: { replace_all: false },
    response: (input) => ({
      filePath: input.file_path,
      oldString: input.old_string,
      newString: input.new_string,
      originalFile: input.old_string,
      structuredPatch: [],
      userModified: false,
      replaceAll: input.replace_all,
    }),
  },
  Read: {
    sample: (file) => ({ file_path: file }),
    required: fields(["file_path", text]),
    optional: fields(["offset limit", number], ["pages", text]),
    response: ({ file_path: filePath }) => ({
      type: "text",
      file: { filePath, content: SAMPLE_TEXT, numLines: 2, startLine: 1, totalLines: 2 },
    }),
  },
  Glob: search(fields(["path", text])),
  Grep: search(
    fields([
      "path glob type output_mode -A -B -C -i -n -o context head_limit offset multiline",
      anything,
    ]),
  ),
  WebFetch: {
    sample: () => ({ url: "https://example.invalid/", prompt: "Sum it up" }),
    required: fields(["url prompt", text]),
    optional: fields(),
    response: ({ url }) => ({
      url,
      code: 200,
      codeText: "OK",
      result: "hello",
      bytes: 5,
      durationMs: 12,
    }),
  },
  WebSearch: {
    sample: () => ({ query: "hello" }),
    required: fields(["query", text]),
    optional: fields(["allowed_domains blocked_domains", texts]),
    response: ({ query }) => ({ query, results: [], durationSeconds: 1 }),
  },
  Skill: {
    sample: () => ({ skill: "sample" }),
    required: fields(["skill", text]),
    optional: fields(["args", text]),
    response: ({ skill }) => ({ success: true, commandName: skill }),
  },
  Agent: {
    sample: () => ({
      description: "Say hello",
      prompt: "Say hello",
      subagent_type: "general-purpose",
    }),
    required: fields(["description prompt", text]),
    optional: fields([
      "subagent_type model run_in_background name team_name mode isolation",
      anything,
    ]),
    response: ({ prompt }) => ({
      status: "completed",
      prompt,
      content: [{ type: "text", text: "hello" }],
    }),
  },
};

/** The fields of a tool's input, where the tool is one of the common ones. */
export function inputFields(tool: string): string[] | undefined {
  const shape = own(TOOLS, tool);
  return shape && [...shape.required.keys(), ...shape.optional.keys()];
}

/** A call of a tool as hooks see it: `given`, made whole from a sample, with the client's defaults. */
export function toolCall(
  tool: string,
  given: unknown,
  file: string,
  absolutePath: (path: string) => string,
) {
  const shape = own(TOOLS, tool);
  const sample = shape?.sample(file) ?? {};
  const input = { ...isObject(given) ? given : sample };
  for (const name of shape?.required.keys() ?? []) input[name] ??= sample[name];
  for (const [name, value] of Object.entries(shape?.defaults ?? {})) input[name] ??= value;
  if (shape && typeof input.file_path === "string") input.file_path = absolutePath(input.file_path);
  return { input, response: shape?.response(input) ?? {} };
}

/** A hook's rewritten input as the tool gets it, or undefined when the tool rejects it. */
export function acceptedInput(
  tool: string,
  rewritten: JsonObject,
  cwd: string,
): JsonObject | undefined {
  const shape = own(TOOLS, tool);
  if (!shape) return rewritten;
  const table = new Map([...shape.required, ...shape.optional]);
  const known = Object.fromEntries(
    Object.entries(rewritten).filter(([name]) => table.has(name)).map(([name, value]) => {
      const isNumeral = table.get(name) === number && /^\d+$/.test(asText(value) ?? "");
      return [name, isNumeral ? Number(value) : value];
    }),
  );
  const isWhole = [...shape.required.keys()].every((name) => name in known);
  if (!isWhole || checkFields(known, table).wrong.length > 0) return undefined;
  const platform = cwd.startsWith("/") ? "linux" : "windows";
  return toolCall(tool, known, "", (path) => absolute(platform, cwd, path)).input;
}

/** The fields of a tool's response that may be left out, or null. */
const OPTIONAL_IN_RESPONSE: readonly string[] = [
  "isImage",
  "noOutputExpected",
  "userModified",
  "originalFile",
];

function isShapedLike(sample: unknown, value: unknown): boolean {
  if (Array.isArray(sample)) return Array.isArray(value);
  if (!isObject(sample)) return typeof value === typeof sample;
  return isObject(value) &&
    Object.keys(sample).every((name) =>
      OPTIONAL_IN_RESPONSE.includes(name) || isShapedLike(sample[name], value[name])
    );
}

/** The response that a hook gives in place of the tool's, whatever its shape. */
export function replacementIn(
  tool: string,
  { updatedToolOutput, updatedMCPToolOutput }: JsonObject,
): unknown {
  return updatedToolOutput ?? (tool.startsWith("mcp__") ? updatedMCPToolOutput : undefined);
}

/** What the model reads of a response that a hook has replaced, or undefined if it is not replaced. */
export function textOfResponse(tool: string, specific: JsonObject): string | undefined {
  const shape = own(TOOLS, tool);
  const given = replacementIn(tool, specific);
  if (!shape) return given === undefined ? undefined : asText(given) ?? JSON.stringify(given);
  const sample = shape.response({ ...shape.defaults, ...shape.sample("") });
  if (!isObject(given) || !isShapedLike(sample, given)) return undefined;
  if (shape === SHELL_TOOL) return [given.stdout, given.stderr].filter(Boolean).join("\n");
  return asText(asObject(given.file).content ?? given.result ?? given.filePath) ??
    JSON.stringify(given);
}
