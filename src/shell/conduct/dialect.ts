import { forEachChild, type SyntaxNode } from "unbash";
import { once } from "../../host/cached.ts";
import { readFile, realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { baseName } from "../../host/paths.ts";
import type { Position, Trace } from "./state.ts";

const UNPARSABLE: Readonly<Partial<Record<SyntaxNode["type"], string>>> = {
  ArrayValue: "An array",
  HereString: "`<<<`",
  ProcessSubstitution: "Process substitution",
  ArithmeticFor: "`for (( ))`",
  Select: "`select`",
  ExtendedGlob: "An extended pattern",
};

const BASH_BUILT_INS: readonly string[] =
  "source declare typeset shopt let mapfile readarray pushd popd".split(" ");

export function isDash(host: Host, shell: string | undefined): boolean {
  return shell !== undefined && baseName(realOrGiven(host, shell)) === "dash";
}

/** Only newer builds of dash have the option, and those hold its name. */
function lacksPipefail(host: Host): boolean {
  return once(host, "dash lacks pipefail", () => {
    const content = readFile(host, "/bin/dash");
    return content.state === "read" &&
      !new TextDecoder().decode(content.bytes).includes("pipefail");
  });
}

function unparsable(node: SyntaxNode, text: string): string | undefined {
  switch (node.type) {
    case "Function":
      if (/^function\s/.test(text.slice(node.pos, node.pos + 9))) return "`function`";
      return /^[a-z_]\w*$/i.test(node.name.text) ? undefined : "A function with such a name";
    case "Pipeline":
      return node.operators.includes("|&") ? "`|&`" : undefined;
    case "CaseItem":
      return node.terminator?.endsWith("&") ? `\`${node.terminator}\`` : undefined;
    case "TestGroup":
      return "`[[ ]]`";
    case "TestBinary":
      return /^[^"'\\$]*\(/.test(node.right.text) ? "`[[ ]]`" : undefined;
    default:
      return UNPARSABLE[node.type];
  }
}

/** The first of bash's constructs in this code at which dash stops with a syntax error. */
export function unparsableByDash(
  node: SyntaxNode,
  text: string,
): { what: string; offset: number } | undefined {
  const what = unparsable(node, text);
  let found = what ? { what, offset: node.pos } : undefined;
  forEachChild(node, (member) => void (found ??= unparsableByDash(member, text)));
  return found;
}

/** Names the construct if it is one of bash's that dash parses, and fails on once it runs. */
export function bashOnly(
  { context: { host }, shell }: Trace,
  node: SyntaxNode,
  position: Position,
): string | undefined {
  switch (node.type) {
    case "TestCommand":
      return "`[[ ]]`";
    case "Assignment":
      return node.append || node.index ? "This form of assignment" : undefined;
    case "ArithmeticCommand":
      return "`(( ))`";
    case "Redirect":
      // dash starts the command in the background, which matters where its status does.
      return node.operator.startsWith("&") && position.isTested ? "`&>`" : undefined;
    case "ParameterExpansion": {
      const isPosix = !node.index && node.prefix !== "!" &&
        ["Default", "Remove", undefined].includes(node.operation?.type);
      return isPosix ? undefined : "This form of `${…}`";
    }
    case "Command": {
      const name = node.name?.value ?? "";
      const has = (word: string) => node.args.some(({ text }) => text === word);
      if ((name === "[" || name === "test") && has("==")) return "`==` in a test";
      if (position.isCaught || shell.functions.has(name)) return undefined;
      if (name === "set" && has("pipefail") && lacksPipefail(host)) return "`pipefail`";
      return BASH_BUILT_INS.includes(name) ? `\`${name}\`` : undefined;
    }
    default:
      return undefined;
  }
}
