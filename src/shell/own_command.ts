import type { Analysis, Start } from "./analysis.ts";
import { nameOf } from "./launch.ts";
import { quoted } from "./quote.ts";

export const SUBCOMMAND = "session-start";

/** The command that runs our hook in a POSIX shell. */
export function ownCommand(binary: string): string {
  return `${quoted(binary)} ${SUBCOMMAND}`;
}

/** Whether a command could be our hook. It spares the shell parser all the others. */
export function mayBeOwnCommand(text: string): boolean {
  return text.includes(SUBCOMMAND);
}

/**
 * The start of our own hook in a command: by the binary's name, or by its path if it is renamed.
 */
export function ownStart(analysis: Analysis | undefined, binary?: string): Start | undefined {
  return analysis?.starts.find(({ program, args }) =>
    args[0]?.value === SUBCOMMAND &&
    (/^hookwarden\b/i.test(nameOf(program)) || (!!binary && program.value === binary))
  );
}
