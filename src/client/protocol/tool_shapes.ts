/** What the client's common tools take and give. */

import { parent } from "../../host/paths.ts";
import { asText, type JsonObject, own } from "../../text/json.ts";
import {
  anyObject,
  anything,
  type Fields,
  fields,
  flag,
  listOf,
  number,
  text,
  texts,
} from "../shapes.ts";

export interface ToolShape {
  /** A harmless input, with every required field. `file` is a scratch file. */
  sample(file: string): JsonObject;
  /** The fields that an input must have, and those that it may. */
  required: Fields;
  optional: Fields;
  /** It drops a field that it does not know. The other tools refuse the call. */
  isLenient?: true;
  /** What the client fills in before any hook sees the input. */
  defaults?: JsonObject;
  /** The field that names the one file that it works on. */
  pathField?: string;
  /** `wasThere`: that file existed before the call. */
  response(input: JsonObject, wasThere: boolean): JsonObject;
}

export const SAMPLE_TEXT = "hello\n";
export const SAMPLE_AGENT = "a0000000000000000";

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

const SEARCH = {
  sample: (file: string) => ({ pattern: "hello", path: parent(file) }),
  required: fields(["pattern", text]),
};

const GREP_RESPONSES: Readonly<Record<string, JsonObject>> = {
  content: { content: "", numLines: 0, totalLines: 0 },
  count: { content: "", numMatches: 0 },
};

function patchOf(before: unknown, after: unknown): JsonObject[] {
  const marked = (sign: string, lines: unknown) =>
    (asText(lines) ?? "").replace(/\n$/, "").split("\n").map((line) => sign + line);
  const [gone, added] = [marked("-", before), marked("+", after)];
  const lines = [...gone, ...added];
  return [{ oldStart: 1, oldLines: gone.length, newStart: 1, newLines: added.length, lines }];
}

const TOOLS: Readonly<Record<string, ToolShape>> = {
  Bash: SHELL_TOOL,
  PowerShell: SHELL_TOOL,
  Write: {
    sample: (file) => ({ file_path: file, content: SAMPLE_TEXT }),
    required: fields(["file_path content", text]),
    optional: fields(),
    pathField: "file_path",
    response: ({ file_path: filePath, content }, wasThere) => ({
      type: wasThere ? "update" : "create",
      filePath,
      content,
      structuredPatch: wasThere ? patchOf(SAMPLE_TEXT, content) : [],
      originalFile: wasThere ? SAMPLE_TEXT : null,
      userModified: false,
    }),
  },
  Edit: {
    sample: (file) => ({ file_path: file, old_string: "hi", new_string: "hello" }),
    required: fields(["file_path old_string new_string", text]),
    optional: fields(["replace_all", flag]),
    defaults: { replace_all: false },
    pathField: "file_path",
    response: (input) => ({
      filePath: input.file_path,
      oldString: input.old_string,
      newString: input.new_string,
      originalFile: input.old_string,
      structuredPatch: patchOf(input.old_string, input.new_string),
      userModified: false,
      replaceAll: input.replace_all,
    }),
  },
  Read: {
    sample: (file) => ({ file_path: file }),
    required: fields(["file_path", text]),
    optional: fields(["offset limit", number], ["pages", text], ["allow_large", flag]),
    pathField: "file_path",
    response: ({ file_path: filePath }) =>
      String(filePath).endsWith(".ipynb") ? { type: "notebook", file: { filePath, cells: [] } } : {
        type: "text",
        file: { filePath, content: SAMPLE_TEXT, numLines: 2, startLine: 1, totalLines: 2 },
      },
  },
  NotebookEdit: {
    sample: (file) => ({ notebook_path: file, cell_id: "1", new_source: "hello" }),
    required: fields(["notebook_path new_source", text]),
    optional: fields(["cell_id cell_type edit_mode", text]),
    pathField: "notebook_path",
    response: ({ notebook_path, new_source, cell_id, cell_type, edit_mode }) => ({
      new_source,
      old_source: "hi",
      old_cell_type: "code",
      cell_type: cell_type ?? "code",
      language: "python",
      edit_mode: edit_mode ?? "replace",
      cell_id,
      error: "",
      notebook_path,
      original_file: "{}",
      updated_file: "{}",
    }),
  },
  Glob: {
    ...SEARCH,
    optional: fields(["path", text]),
    response: () => ({
      filenames: [],
      durationMs: 12,
      numFiles: 0,
      truncated: false,
      totalMatches: 0,
      countIsComplete: true,
    }),
  },
  Grep: {
    ...SEARCH,
    optional: fields(
      ["path glob type output_mode", text],
      ["-A -B -C context head_limit offset", number],
      ["-i -n -o multiline", flag],
    ),
    response: ({ output_mode: mode = "files_with_matches" }) => ({
      mode,
      filenames: [],
      numFiles: 0,
      ...own(GREP_RESPONSES, String(mode)) ?? { totalFiles: 0 },
    }),
  },
  WebFetch: {
    sample: () => ({ url: "https://example.invalid/", prompt: "Sum it up" }),
    required: fields(["url prompt", text]),
    optional: fields(["offset", number]),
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
    response: ({ query }) => ({ query, results: [], durationSeconds: 1, searchCount: 1 }),
  },
  TodoWrite: {
    sample: () => ({
      todos: [{ content: "Say hello", status: "pending", activeForm: "Saying hello" }],
    }),
    required: fields(["todos", listOf(anyObject)]),
    optional: fields(),
    response: ({ todos }) => ({ oldTodos: [], newTodos: todos }),
  },
  Skill: {
    sample: () => ({ skill: "sample" }),
    required: fields(["skill", text]),
    optional: fields(["args", text]),
    isLenient: true,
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
      "subagent_type model effort run_in_background name team_name mode isolation",
      anything,
    ]),
    isLenient: true,
    response: ({ prompt, subagent_type: agentType = "general-purpose" }) => ({
      status: "completed",
      prompt,
      agentId: SAMPLE_AGENT,
      agentType,
      content: [{ type: "text", text: "hello" }],
      totalDurationMs: 12,
      totalTokens: 2,
      totalToolUseCount: 0,
      usage: { input_tokens: 1, output_tokens: 1 },
    }),
  },
};

export function shapeOfTool(tool: string): ToolShape | undefined {
  return own(TOOLS, tool);
}

export function isShellTool(tool: string): boolean {
  return shapeOfTool(tool) === SHELL_TOOL;
}
