import * as v from "valibot";
import { isObject, type JsonObject, type JsonPath, own } from "./json.ts";

export type Shape = v.GenericSchema;
export type Fields = Readonly<Record<string, Shape>>;

// valibot's object schemas accept a list too; the client's do not.
export const anyObject: Shape = v.custom(isObject);
export const anything: Shape = v.unknown();
export const text: Shape = v.string();
export const texts: Shape = v.array(text);
export const flag: Shape = v.boolean();

/** An object with these fields. Any other key is reported as unknown, not as wrong. */
export function objectWith(fields: Fields, required: Fields = {}): Shape {
  const optional = Object.entries(fields).map(([name, shape]) => [name, v.optional(shape)]);
  return v.pipe(anyObject, v.strictObject({ ...Object.fromEntries(optional), ...required }));
}

export function mapOf(values: Shape): Shape {
  return v.pipe(anyObject, v.record(v.string(), values));
}

/** Gives each of the space-separated `names` the same shape. */
export function each(names: string, shape: Shape): Fields {
  return Object.fromEntries(names.split(" ").map((name) => [name, shape]));
}

export interface FieldCheck {
  /** Known fields that break their shape, each with the path to the value at fault. */
  wrong: { name: string; path: JsonPath }[];
  /** Paths of the keys that `fields` does not describe. */
  unknown: JsonPath[];
}

export function checkFields(object: JsonObject, fields: Fields): FieldCheck {
  const check: FieldCheck = { wrong: [], unknown: [] };
  for (const name of Object.keys(object)) {
    const shape = own(fields, name);
    if (!shape) {
      check.unknown.push([name]);
      continue;
    }
    let isWrong = false;
    for (const issue of v.safeParse(shape, object[name]).issues ?? []) {
      const path = [name, ...issue.path?.map(({ key }) => key as string | number) ?? []];
      if (issue.expected === "never") check.unknown.push(path);
      else if (!isWrong) isWrong = check.wrong.push({ name, path }) > 0;
    }
  }
  return check;
}

/** Whether a key is one that people use for comments, which no client version gives a meaning. */
export function isAnnotation(key: string | number | undefined): boolean {
  return /^([_$#/]|x-|(comments?|description|notes?|name|id|version|author)$)/i.test(String(key));
}
