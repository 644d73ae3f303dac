/** The tools that generated cases call. `name` tells one call of a tool from another. */

import type { JsonObject } from "../../src/text/json.ts";
import type { Traits } from "./traits.ts";

interface Tool {
  input(name: string): JsonObject;
  /** A permission rule that holds for that input. */
  rule?(name: string): string;
  /** A response in the tool's own shape. */
  response(text: string): unknown;
}

const pathOf = (name: string) => `@ROOT@/project/${name}.txt`;
const editRule = (name: string) => `Edit(${name}.txt)`;

export const TOOLS: Record<Traits["tool"], Tool> = {
  Bash: {
    input: (name) => ({ command: `touch ${name}.txt` }),
    rule: (name) => `Bash(touch ${name}.txt)`,
    response: (stdout) => ({ stdout, stderr: "", interrupted: false }),
  },
  Write: {
    input: (name) => ({ file_path: pathOf(name), content: "new" }),
    rule: editRule,
    response: (filePath) => ({
      type: "create",
      filePath,
      content: "new",
      structuredPatch: [],
      originalFile: null,
    }),
  },
  Edit: {
    input: (name) => ({ file_path: pathOf(name), old_string: "", new_string: "new" }),
    rule: editRule,
    response: (filePath) => ({
      filePath,
      oldString: "",
      newString: "new",
      originalFile: "",
      structuredPatch: [],
      userModified: false,
      replaceAll: false,
    }),
  },
  Read: {
    input: (name) => ({ file_path: pathOf(name) }),
    rule: (name) => `Read(${name}.txt)`,
    response: (content) => ({
      type: "text",
      file: { filePath: "a.txt", content, numLines: 1, startLine: 1, totalLines: 1 },
    }),
  },
  mcp__notes__add: {
    input: (name) => ({ text: name }),
    response: (text) => [{ type: "text", text }],
  },
};

/** The server behind `mcp__notes__add`. */
export const NOTES_SERVER = `#!/bin/sh
while read -r line; do
  case $line in
    *'"initialize"'*) result='"protocolVersion":"2024-11-05","capabilities":{"tools":{}},"serverInfo":{"name":"notes","version":"1"}' ;;
    *'"tools/list"'*) result='"tools":[{"name":"add","inputSchema":{"type":"object"}}]' ;;
    *'"tools/call"'*) result='"content":[{"type":"text","text":"added"}]' ;;
    *'"id":'*) result= ;;
    *) continue ;;
  esac
  id=\${line##*'"id":'}
  echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":\${id%%[!0-9]*},\\"result\\":{$result}}"
done
`;
