import type { Redirection } from "unbash";
import { baseName } from "../../host/paths.ts";
import { HOLE, STDIN_FILE } from "../../code/facts.ts";
import { expand, noteDialect } from "./expansion.ts";
import { noteFile, openStdin } from "./files.ts";
import { type Position, type Sink, spotOf, type Trace, write } from "./state.ts";

const STREAM_FILES = new Map([["/dev/stdout", "1"], ["/dev/stderr", "2"]]);

/** The position of a command with these redirections. */
export function redirected(trace: Trace, redirects: readonly Redirection[], position: Position) {
  const result = { ...position };
  for (const node of redirects) {
    noteDialect(trace, node, position);
    const operand = node.type === "HereDoc" ? node.body : node.target;
    const target = operand ? expand(trace, operand, { ...position, isTested: false }) : HOLE;
    const descriptor = node.descriptor && ("value" in node.descriptor ? node.descriptor.value : -1);
    const spot = spotOf(trace, position, node.pos);
    if (node.operator.startsWith("<")) {
      if (node.operator === "<") noteFile(trace, spot, target, "read");
      if (descriptor) continue;
      result.isFed = true;
      if (node.operator === "<" && STDIN_FILE.test(target)) {
        openStdin(trace, spot, position);
        continue;
      }
      // The parser takes the escapes out of a here-document only if it has an expansion.
      const hasEscapes = node.type === "HereDoc" && !node.delimiter?.quoted && !node.body?.parts;
      const text = hasEscapes ? target.replace(/\\(?:([$`\\])|\n)/g, "$1") : target;
      result.stdin = node.type === "Redirect" ? HOLE : text;
      continue;
    }
    const copied = node.operator === ">&" ? target : STREAM_FILES.get(target);
    const sink: Sink = copied === "1" ? result.stdout : copied === "2" ? result.stderr : "lost";
    // A further descriptor may lead back to stdout.
    if (copied && sink === "lost") write(trace, "stdout", spot);
    if (!copied) {
      trace.written.set(baseName(target), "content");
      noteFile(trace, spot, target, "write");
    }
    const isBoth = node.operator.startsWith("&");
    if (isBoth || (descriptor ?? 1) === 1) result.stdout = sink;
    if (isBoth || descriptor === 2) result.stderr = sink;
  }
  return result;
}
