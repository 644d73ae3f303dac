import { denoHost } from "../host/deno_host.ts";
import { Failure } from "../host/errors.ts";
import type { ClientFlags, Session } from "../client/session.ts";
import { Machine } from "../inventory/machine.ts";
import { type Operation, perform } from "../change/operation.ts";
import { type Screen, show, showJson } from "./screen.ts";

export interface CommonFlags {
  folder?: string;
  json?: boolean;
}

export interface WritingFlags extends CommonFlags {
  dryRun?: boolean;
}

export interface FormatFlags extends CommonFlags {
  format?: "text" | "json" | "sarif";
}

export function wantsJson({ format, json }: FormatFlags): boolean | undefined {
  return format ? format === "json" : json;
}

export const EXIT = { fine: 0, failed: 1, usage: 2 } as const;

export function exitCode(hasPassed: boolean): number {
  return hasPassed ? EXIT.fine : EXIT.failed;
}

export function machineFor({ folder }: CommonFlags, flags?: ClientFlags): Promise<Machine> {
  return Machine.open(denoHost, folder, flags);
}

/** Performs an operation with the flags as its request, and prints its report. */
export async function present<Request extends object, Report>(
  operation: Operation<Request, Report>,
  request: NoInfer<Request> & CommonFlags,
  draw: (screen: Screen, report: Report, session: Session) => void,
  clientFlags?: ClientFlags,
): Promise<Report> {
  const machine = await machineFor(request, clientFlags);
  const report = await perform<Request, Report>(machine, operation, request).catch(
    async (error) => {
      if (!(error instanceof (await import("../inventory/lookup.ts")).AmbiguousHook)) throw error;
      const { drawCandidate } = await import("./hook_lines.ts");
      show(machine.session, (screen) => {
        screen.line(`hookwarden: ${error.message}:`);
        for (const hook of error.candidates) drawCandidate(screen, hook);
      }, "stderr");
      throw new Failure("Name one of them by its id");
    },
  );
  if (request.json) showJson(report);
  else show(machine.session, (screen) => draw(screen, report, machine.session));
  return report;
}
