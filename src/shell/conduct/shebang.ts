import { baseName } from "../../host/paths.ts";

export function shebangWords(text: string): string[] {
  return /^#!(.*)/.exec(text)?.[1]?.trim().split(/\s+/) ?? [];
}

/** The path or name of what runs a script that is started directly. */
export function shebangProgram(text: string): string {
  const [first = "/bin/sh", ...rest] = shebangWords(text);
  return baseName(first) === "env" ? rest.find((word) => !/^-|=/.test(word)) ?? "" : first;
}
