import { realOrGiven } from "../../host/files.ts";
import { absolute, parent } from "../../host/paths.ts";
import { isObject } from "../../text/json.ts";
import { findRepository } from "../../client/repository.ts";
import { type Guarded, HOLE, INPUT, isKnown } from "../../code/facts.ts";
import { ESCAPES, literalAt } from "./jq_literals.ts";
import { gapAmong } from "./origins.ts";
import { type Origin, type Position, type Trace, workingFolder, write } from "./state.ts";

function unescaped(text: string): string {
  return text.replace(
    /\\([^])/g,
    (all, one) => ESCAPES[one] ?? (/[\da-fuvx]/.test(one) ? HOLE : all),
  );
}

function echo(args: readonly string[], isDash: boolean): string {
  const flags = (isDash ? /^-n$/ : /^-[neE]+$/).exec(args[0] ?? "")?.[0] ?? "";
  const text = args.slice(flags ? 1 : 0).join(" ");
  return (isDash || flags.includes("e") ? unescaped(text) : text) +
    (flags.includes("n") ? "" : "\n");
}

function printf(args: readonly string[]): string {
  const [format = "", ...values] = args[0] === "--" ? args.slice(1) : args;
  // Shells differ on whether the backslash of \" stays.
  if (format.includes('\\"')) return HOLE;
  let [text, next] = ["", 0];
  do {
    text += unescaped(format).replace(/%[-\d.]*[a-z%]/g, (directive) => {
      if (directive === "%%") return "%";
      const value = values[next++] ?? "";
      return directive === "%s" ? value : directive === "%b" ? unescaped(value) : HOLE;
    });
  } while (next > 0 && next < values.length);
  return text;
}

/** jq's filter, and whether it is applied to stdin as JSON. */
export function jqCall(args: readonly string[]): { filter: string; takesStdin: boolean } {
  const operands: string[] = [];
  let takesStdin = true;
  for (let index = 0, arg; (arg = args[index]) !== undefined; index++) {
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(arg)) index += 2;
    else if (!arg.startsWith("-")) operands.push(arg);
    else if (!/^(-[rcejMS]+|--(raw|compact)-output|--exit-status)$/.test(arg)) takesStdin = false;
  }
  return { filter: operands[0]?.trim() ?? "", takesStdin: takesStdin && operands.length === 1 };
}

/** The paths that a filter starts with, as in `.a.b // .c // empty | length`. */
export function jqPaths(filter: string): string[][] {
  const choices = filter.split("|", 1).join().split("//").map((choice) => choice.trim());
  const paths = choices.filter((choice) =>
    !/^(empty|null|false|\d+|"[^"]*"|\{\}|\[\])$/.test(choice)
  );
  return paths.every((path) => /^(\.\w+\??)+$/.test(path))
    ? paths.map((path) => path.replaceAll("?", "").split(".").slice(1))
    : [];
}

function jq(
  { occasion: { event, tools } }: Trace,
  args: readonly string[],
  stdin: string,
): string | undefined {
  const { filter, takesStdin } = jqCall(args);
  const isBareRead = takesStdin && stdin.trim() === INPUT && args.includes("-r") &&
    !filter.includes("|");
  const field = isBareRead && jqPaths(filter)[0]?.join();
  if (field === "hook_event_name") return `${event}\n`;
  if (field === "tool_name" && tools?.length === 1) return `${tools[0]}\n`;
  const literal = filter.startsWith("{") ? literalAt(filter, 0) : undefined;
  return literal?.end === filter.length && isObject(literal.value)
    ? `${JSON.stringify(literal.value)}\n`
    : undefined;
}

/** What a program prints, for the few whose output follows from their arguments. */
export function outputOf(
  trace: Trace,
  name: string,
  args: readonly string[],
  { stdin, isDash }: Position,
): string | undefined {
  const [path = HOLE, ...more] = args.filter((arg) => !/^-(-|f)$/.test(arg));
  const isPath = isKnown(path) && more.length === 0 && path.includes("/");
  switch (name) {
    case "echo":
      return echo(args, isDash);
    case "printf":
      return printf(args);
    case "cat":
      return args.every((arg) => arg === "-" || arg === "/dev/stdin") && stdin !== HOLE
        ? stdin
        : undefined;
    case "jq":
      return jq(trace, args, stdin);
    case "pwd":
      return args.length === 0 ? workingFolder(trace) : undefined;
    case "git": {
      const folder = args.join(" ") === "rev-parse --show-toplevel" && workingFolder(trace);
      return folder ? findRepository(trace.context.host, folder)?.top : undefined;
    }
    case "dirname":
      return isPath ? parent(path) : undefined;
    case "readlink":
    case "realpath": {
      const { host } = trace.context;
      const folder = workingFolder(trace);
      return isPath && folder && (name === "realpath" || args[0] === "-f")
        ? realOrGiven(host, absolute(host.platform, folder, path))
        : undefined;
    }
    default:
      return undefined;
  }
}

/** Writes a command's output. If all of that comes from unread code, so does the hook's answer. */
export function print(
  trace: Trace,
  { stdout, isDash }: Position,
  spot: Guarded,
  text: string | undefined,
  origins: readonly Origin[],
): void {
  const { gaps, flaws } = trace.conduct;
  const gap = stdout === "stdout" && /^[\s\ue000]*$/.test(text ?? HOLE) && gapAmong(origins);
  if (gap) gaps.push(gap);
  // Dash's echo prints its options, which spoils JSON, though in a message it does little harm.
  if (isDash && stdout === "stdout" && /^-[neE]+ \s*\{/.test(text ?? "")) {
    flaws.push({ code: spot.code, offset: spot.offset, kind: "bash-only", what: "`echo -e`" });
  }
  write(trace, stdout, spot, text);
}
