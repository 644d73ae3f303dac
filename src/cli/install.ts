import type { Session, SettingSource } from "../client/session.ts";
import { install, type Registration, uninstall } from "../features/install/install.ts";
import { EXIT, sessionFor, type WritingFlags } from "./common.ts";
import { drawDryRun, editReport } from "./edit_view.ts";
import { show, showJson } from "./screen.ts";

export interface InstallFlags extends WritingFlags {
  scope?: SettingSource;
  binary?: string;
}

function report(
  session: Session,
  flags: InstallFlags,
  result: Registration,
  lines: string[],
): number {
  const { file, edit, obstacle } = result;
  const { dryRun = false } = flags;
  if (flags.json) {
    const changed = !!edit && !dryRun;
    showJson({
      schema: 1,
      dryRun,
      file,
      changed,
      ...edit && editReport(edit),
      obstacle: obstacle?.message,
    });
    return EXIT.fine;
  }
  show(session, (screen) => {
    if (edit && dryRun) return drawDryRun(screen, [edit]);
    for (const line of lines) screen.paragraph("", line);
    if (obstacle) {
      screen.paragraph(
        ["yellow", "Note: "],
        `It will not run yet: ${obstacle.message}. See \`hookwarden doctor\`.`,
      );
    }
  });
  return EXIT.fine;
}

export async function runInstall(flags: InstallFlags): Promise<number> {
  const session = sessionFor(flags);
  const result = await install(session, flags);
  const lines = [
    result.edit
      ? `Registered the session-start hook in ${result.file}.`
      : `The session-start hook is already registered in ${result.file}.`,
  ];
  if (result.edit && flags.scope === "project") {
    lines.push(
      "That file is probably under version control, and the hook names a path on this machine.",
    );
  }
  return report(session, flags, result, lines);
}

export async function runUninstall(flags: InstallFlags): Promise<number> {
  const session = sessionFor(flags);
  const result = await uninstall(session, flags);
  const line = result.edit
    ? `Removed the session-start hook from ${result.file}.`
    : `The session-start hook is not registered in ${result.file}.`;
  return report(session, flags, result, [line]);
}
