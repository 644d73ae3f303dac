import type { SyntaxNode } from "unbash";
import { once } from "../../host/cached.ts";
import { readFile, realOrGiven } from "../../host/files.ts";
import type { Host } from "../../host/host.ts";
import { baseName } from "../../host/paths.ts";
import type { Position } from "./state.ts";

const NODES: Readonly<Partial<Record<SyntaxNode["type"], string>>> = {
  TestCommand: "`[[ ]]`",
  ArrayValue: "An array",
  HereString: "`<<<`",
  ProcessSubstitution: "Process substitution",
  ArithmeticCommand: "`(( ))`",
  ArithmeticFor: "`for (( ))`",
  Select: "`select`",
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

/** Names the construct if it is one of bash's that dash rejects or reads as something else. */
export function bashOnly(host: Host, node: SyntaxNode, position: Position): string | undefined {
  switch (node.type) {
    case "Function":
      return /^function\s/.test(position.code.text.slice(node.pos, node.pos + 9))
        ? "`function`"
        : undefined;
    case "Pipeline":
      return node.operators.includes("|&") ? "`|&`" : undefined;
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
      if (position.isCaught) return undefined;
      if (name === "set" && has("pipefail") && lacksPipefail(host)) return "`pipefail`";
      return BASH_BUILT_INS.includes(name) ? `\`${name}\`` : undefined;
    }
    default:
      return NODES[node.type];
  }
}
