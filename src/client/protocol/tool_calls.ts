/** A tool's call on its way through the client: tidied for hooks, and perhaps rewritten by them. */

import { asObject, asText, isObject, type JsonObject } from "../../text/json.ts";
import { serverIn } from "../mcp_servers.ts";
import { checkFields, type Fields, flag, number, type Shape } from "../shapes.ts";
import { isShellTool, shapeOfTool, type ToolShape } from "./tool_shapes.ts";

/** Where a call is made. */
export interface CallPlace {
  cwd: string;
  home: string;
  absolutePath(path: string): string;
  exists(path: string): boolean;
}

function tableOf({ required, optional }: ToolShape): Fields {
  return new Map([...required, ...optional]);
}

/** The fields of a tool's input, where the tool is one of the common ones. */
export function inputFields(tool: string): string[] | undefined {
  const shape = shapeOfTool(tool);
  return shape && [...tableOf(shape).keys()];
}

function unquoted(value: unknown, wanted: Shape | undefined): unknown {
  const spelling = wanted === number ? /^\d+$/ : wanted === flag ? /^(true|false)$/ : undefined;
  return spelling?.test(asText(value) ?? "") ? JSON.parse(String(value)) : value;
}

/** An input as the tool reads it, whether it is the model's or a hook's. */
function parsed(shape: ToolShape, given: JsonObject, place: CallPlace, dropsUnknown?: boolean) {
  const table = tableOf(shape);
  const input: JsonObject = Object.fromEntries(
    Object.entries(given).filter(([name]) => !dropsUnknown || table.has(name))
      .map(([name, value]) => [name, unquoted(value, table.get(name))]),
  );
  for (const [name, value] of Object.entries(shape.defaults ?? {})) input[name] ??= value;
  const { pathField = "" } = shape;
  const path = asText(input[pathField])?.trim().replace(/^~(?=\/|$)/, () => place.home);
  return path === undefined ? input : { ...input, [pathField]: place.absolutePath(path) };
}

/** Markdown is spared, as two spaces at a line's end mean a break there. */
function withoutTrailingBlanks(text: string, path: unknown): string {
  if (/\.mdx?$/i.test(String(path))) return text;
  return text.replace(/[^\r\n]+/g, (line) => line.trimEnd());
}

/** What the client changes in the model's input, though not in a hook's. */
function tidied(tool: string, input: JsonObject, { cwd }: CallPlace, isThere: boolean): JsonObject {
  const changed = (name: string, change: (text: string) => string) => {
    const text = asText(input[name]);
    return text === undefined ? input : { ...input, [name]: change(text) };
  };
  const trimmed = (text: string) => withoutTrailingBlanks(text, input.file_path);
  const idle = `cd ${cwd} && `;
  switch (tool) {
    case "Bash":
      return changed("command", (text) => text.startsWith(idle) ? text.slice(idle.length) : text);
    case "Skill":
      return changed("skill", (name) => name.trim().replace(/^\//, ""));
    case "Write":
      return changed("content", trimmed);
    case "Edit":
      return isThere ? changed("new_string", trimmed) : input;
    default:
      return input;
  }
}

/** A call of a tool as hooks see it: `given`, made whole from a sample whose file is `file`. */
export function toolCall(tool: string, given: unknown, file: string, place: CallPlace) {
  const shape = shapeOfTool(tool);
  if (!shape) {
    const response = serverIn(tool) ? [{ type: "text", text: "hello" }] : {};
    return { input: asObject(given), response };
  }
  const sample = shape.sample(file);
  const whole = { ...isObject(given) ? given : sample };
  for (const name of shape.required.keys()) whole[name] ??= sample[name];
  const read = parsed(shape, whole, place, shape.isLenient);
  const path = asText(read[shape.pathField ?? ""]);
  const isThere = path !== undefined && place.exists(path);
  const input = tidied(tool, read, place, isThere);
  return { input, response: shape.response(input, isThere) };
}

/** The fields for which the tool refuses an input: those that it does not know, or of another type. */
export function refusedFields(tool: string, input: JsonObject): string[] {
  const shape = shapeOfTool(tool);
  if (!shape) return [];
  const { wrong, unknown } = checkFields(input, tableOf(shape));
  return [...wrong.map(({ name }) => name), ...unknown.map(([name]) => String(name))];
}

/** A hook's rewritten input as the tool gets it, or undefined when the tool rejects it. */
export function acceptedInput(
  tool: string,
  rewritten: JsonObject,
  place: CallPlace,
): JsonObject | undefined {
  const shape = shapeOfTool(tool);
  if (!shape) return rewritten;
  const input = parsed(shape, rewritten, place, true);
  const isWhole = [...shape.required.keys()].every((name) => name in input);
  return isWhole && refusedFields(tool, input).length === 0 ? input : undefined;
}

/** The fields of a tool's response that may be left out, or null. */
const OPTIONAL_IN_RESPONSE: readonly string[] = (
  "isImage noOutputExpected userModified originalFile old_source old_cell_type cell_id error " +
  "totalMatches countIsComplete mode totalFiles searchCount agentType"
).split(" ");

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
  const shape = shapeOfTool(tool);
  const given = replacementIn(tool, specific);
  if (!shape) return given === undefined ? undefined : asText(given) ?? JSON.stringify(given);
  const sample = shape.response({ ...shape.defaults, ...shape.sample("") }, false);
  if (!isObject(given) || !isShapedLike(sample, given)) return undefined;
  if (isShellTool(tool)) return [given.stdout, given.stderr].filter(Boolean).join("\n");
  return asText(asObject(given.file).content ?? given.result ?? given.filePath) ??
    JSON.stringify(given);
}
