/** What reaches a hook of the variables and options that the user's files set. */

import { child } from "../../host/paths.ts";
import { asObject, type JsonObject, valueAt } from "../../text/json.ts";
import { variableText } from "../environment.ts";
import { readJsonFile, valueOf } from "../json_file.ts";
import { projectsFileValue } from "../projects.ts";
import { isProjectLayer, type Layer } from "../restrictions.ts";
import type { Session } from "../session.ts";

/** A project may not move the folders in which programs keep their files. */
const NOT_FROM_PROJECT = new RegExp(
  "^(HOME|USERPROFILE|TMPDIR|TE?MP|XDG_\\w+|(LOCAL)?APPDATA|PROGRAMDATA|" +
    "CLAUDE_(CONFIG_DIR|CODE_(TMPDIR|PLUGIN_CACHE_DIR)))$",
  "i",
);

/** The client keeps its telemetry settings and its login to itself, wherever they are set. */
export function isWithheld(name: string): boolean {
  return /^(OTEL_|CLAUDE_CODE_OAUTH_TOKEN$)/i.test(name);
}

/** The layers with only the `env` that hooks get. That of `.claude.json` ranks below them all. */
export function layersForHooks(session: Session, layers: readonly Layer[]): Layer[] {
  const lowest: Layer = { scope: "user", settings: { env: projectsFileValue(session).env } };
  return [lowest, ...layers].map((layer) => {
    const env = Object.entries(asObject(layer.settings.env)).filter(([name]) =>
      !isWithheld(name) && !(isProjectLayer(layer) && NOT_FROM_PROJECT.test(name))
    );
    return { scope: layer.scope, settings: { ...layer.settings, env: Object.fromEntries(env) } };
  });
}

/** The `env` of these settings, unexpanded. The last layer has the last word. */
export function settingsVariables(layers: readonly Layer[]): Record<string, string> {
  const entries = layers.flatMap(({ settings }) => Object.entries(asObject(settings.env)));
  return Object.fromEntries(entries.map(([name, value]) => [name, variableText(value)]));
}

/**
 * The options that settings have saved for a plugin, under its bare name or its id. Neither a
 * project's nor a manifest's defaults count.
 */
export function pluginOptions(layers: readonly Layer[], id: string): JsonObject {
  const keys = [id.replace(/@[^@]*$/, ""), id];
  return Object.assign(
    {},
    ...layers.filter((layer) => !isProjectLayer(layer)).flatMap(({ settings }) =>
      keys.map((key) => asObject(valueAt(settings, ["pluginConfigs", key, "options"])))
    ),
  );
}

/** A plugin's sensitive options, which beat those in settings. macOS keeps them in its keychain. */
export function pluginSecrets({ host, configDir }: Session, id: string): JsonObject {
  const saved = valueOf(readJsonFile(host, child(configDir, ".credentials.json")));
  return asObject(valueAt(saved, ["pluginSecrets", id]));
}
