import { child } from "../host/paths.ts";
import { columns, isTerminal, type Stream, usesColour, write } from "../host/terminal.ts";
import type { Session } from "../client/session.ts";
import { printable, printableJson } from "../text/escape.ts";
import { fit, wrap } from "../text/layout.ts";

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

export type Style = keyof typeof CODES;

export type Span = string | readonly [Style, string];

const FLUSH_CHARS = 64 * 1024;

/** Replaces `folder` where a path starts with it, and not in the middle of a longer one. */
function abbreviate(text: string, folder: string, sign: string): string {
  if (folder === "/") return text;
  return text.split(folder).reduce((before, after) =>
    before + (/^$|[\s"'=(:]/.test(before.slice(-1)) ? sign : folder) + after
  );
}

/** The one door for text output. Whatever passes is made printable, so no caller can forget to. */
export class Screen {
  readonly width: number = columns();
  /** Only a terminal has text cut to fit. In a pipe it stays whole, for `grep`. */
  readonly cuts: boolean;
  readonly #stream: Stream;
  readonly #hasColour: boolean;
  readonly #home: string;
  readonly #cwd: string;
  #pending = "";
  #hasBegun = false;

  constructor({ home, cwd }: Pick<Session, "home" | "cwd">, stream: Stream = "stdout") {
    this.cuts = isTerminal(stream);
    this.#stream = stream;
    this.#hasColour = usesColour(stream);
    this.#home = child(home, "");
    this.#cwd = child(cwd, "");
  }

  /** Writes the home folder as `~` wherever a path in `text` starts with it. */
  short(text: string): string {
    return `${text}/` === this.#home ? "~" : abbreviate(text, this.#home, "~/");
  }

  /** As {@linkcode short}, with the working folder as `.` too. A command must not be shown so. */
  paths(text: string): string {
    return this.short(this.#home.startsWith(this.#cwd) ? text : abbreviate(text, this.#cwd, "./"));
  }

  place({ file, line }: { file: string; line?: number }): string {
    return this.paths(file) + (line ? `:${line}` : "");
  }

  /** What is left of a line of which `used` columns are taken. */
  room(used: number): number {
    return this.cuts ? Math.max(12, this.width - used) : Infinity;
  }

  /** `text` with home shortened, and cut to the {@linkcode room} that is left. */
  rest(used: number, text: string): string {
    return fit(this.short(text), this.room(used));
  }

  line(...spans: Span[]): void {
    const painted = spans.map((span) => {
      if (typeof span === "string") return printable(span);
      const [style, text] = span;
      return this.#hasColour ? `\x1b[${CODES[style]}m${printable(text)}\x1b[0m` : printable(text);
    });
    this.#hasBegun = true;
    this.#pending += `${painted.join("").trimEnd()}\n`;
    if (this.#pending.length > FLUSH_CHARS) this.flush();
  }

  /** A blank line between two parts, unless nothing has come before. */
  gap(): void {
    if (this.#hasBegun) this.line();
  }

  /** Wraps `text` after `lead`, with later lines indented to match. */
  paragraph(lead: Span, text: string, style?: Style): void {
    this.verbatim(lead, this.paths(text), style);
  }

  /** As {@linkcode paragraph}, with every path left as it is. */
  verbatim(lead: Span, text: string, style?: Style): void {
    const indent = (typeof lead === "string" ? lead : lead[1]).length;
    wrap(text, this.width - indent).forEach((line, index) => {
      this.line(index === 0 ? lead : " ".repeat(indent), style ? [style, line] : line);
    });
  }

  diff(lines: readonly string[]): void {
    for (const line of lines) {
      const style = line.startsWith("- ") ? "red" : line.startsWith("+ ") ? "green" : "dim";
      this.line([style, line.startsWith("--- ") ? this.paths(line) : line]);
    }
  }

  flush(): void {
    write(this.#stream, this.#pending);
    this.#pending = "";
  }
}

/** Prints text through `draw`. */
export function show(session: Session, draw: (screen: Screen) => void, stream?: Stream): void {
  const screen = new Screen(session, stream);
  draw(screen);
  screen.flush();
}

export function showJson(report: unknown): void {
  write("stdout", `${printableJson(report, 2)}\n`);
}
