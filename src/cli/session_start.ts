import { denoHost } from "../host/deno_host.ts";
import { attempt, causeOf } from "../host/errors.ts";
import { isTerminal, readJsonInput, write } from "../host/terminal.ts";
import { asObject, asText } from "../text/json.ts";
import { openSession, type Session } from "../client/session.ts";
import { type Memory, readMemory } from "../state/memory.ts";
import { cleanUpAtSessionStart } from "../features/amplihack/gate.ts";
import { announce, type Announcement } from "../features/amplihack/notices.ts";

/**
 * The client sends its one line at once. This only bounds the wait on a stdin that stays silent.
 */
const INPUT_TIMEOUT_MS = 500;

async function startFolder(): Promise<string | undefined> {
  const named = denoHost.env("CLAUDE_PROJECT_DIR");
  if (named || isTerminal("stdin")) return named || undefined;
  return asText(asObject(await readJsonInput(INPUT_TIMEOUT_MS)).cwd) || undefined;
}

async function keepPluginHooksOff(
  session: Session,
  memory: Memory | undefined,
): Promise<Announcement> {
  if (!memory?.pluginSwitches.length) return announce();
  const { hasUnseenVersion } = await import("../state/plugin_switches.ts");
  if (!hasUnseenVersion(session.host, memory.pluginSwitches)) return announce();
  return (await import("../features/switches/drift.ts")).switchOffAgain(
    session,
    memory.pluginSwitches,
  );
}

async function failure(error: unknown): Promise<Announcement> {
  const { boundedError } = await import("../text/escape.ts");
  return announce([], [boundedError(`hookwarden: ${causeOf(error)}`)]);
}

async function runSteps(folder: string | undefined): Promise<Announcement[]> {
  const session = openSession(denoHost, folder ?? await startFolder());
  const memory = attempt(() => readMemory(session));
  return [
    await cleanUpAtSessionStart(session, memory).catch(failure),
    await keepPluginHooksOff(session, memory).catch(failure),
  ];
}

/** The hook. A session must start whatever happens here, so nothing is ever thrown. */
export async function runSessionStart(folder?: string): Promise<void> {
  const said = await runSteps(folder).catch(async (error) => [await failure(error)]);
  const warnings = said.flatMap(({ warnings }) => warnings);
  const systemMessage = said.flatMap(({ notices }) => notices).join("\n");
  if (warnings.length > 0) attempt(() => write("stderr", `${warnings.join("\n")}\n`));
  if (systemMessage === "") return;
  // Plain output would go to the model; only this field reaches the user.
  const output = isTerminal("stdout") ? systemMessage : JSON.stringify({ systemMessage });
  attempt(() => write("stdout", `${output}\n`));
}
