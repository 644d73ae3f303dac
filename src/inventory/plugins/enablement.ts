import { type Place, placeIn } from "../../text/document.ts";
import { asObject, type JsonObject } from "../../text/json.ts";
import { marketplaceBan } from "../../client/marketplace_policy.ts";
import { fromCwd, localFile, projectFile } from "../../client/session.ts";
import { spellingOf } from "../../client/validation.ts";
import type { Reason, Settings, SettingsFile } from "../model.ts";
import { omitted, readSettingsFile } from "../settings.ts";

/** What the highest `enabledPlugins` entry for one id says. */
export interface Choice {
  isOn: boolean;
  file: SettingsFile;
  at: Place;
}

export type Choices = ReadonlyMap<string, Choice>;

/**
 * The merged `enabledPlugins`, in the order in which the ids first appear from the lowest scope.
 */
export function readChoices({ session, layers }: Settings): Choices {
  const added = (session.flags.addDirs ?? []).flatMap((given) => {
    const folder = fromCwd(session, given);
    return [
      ...readSettingsFile(
        session.host,
        "project",
        projectFile(folder),
        omitted(session, "project"),
      ),
      ...readSettingsFile(session.host, "local", localFile(folder), omitted(session, "local")),
    ];
  });
  const choices = new Map<string, Choice>();
  for (const file of [...added.filter(({ off }) => !off), ...layers]) {
    for (const [id, value] of Object.entries(asObject(file.settings.enabledPlugins))) {
      const at = placeIn(file.document, ["enabledPlugins", id]);
      choices.set(id, { isOn: value === true, file, at });
    }
  }
  return choices;
}

export function whyDisabled(
  choice: Choice | undefined,
  isOnByDefault: boolean,
): Reason | undefined {
  if (choice?.isOn ?? isOnByDefault) return undefined;
  const message = choice
    ? 'its plugin is turned off in "enabledPlugins"'
    : 'no "enabledPlugins" entry turns its plugin on';
  return { code: "plugin-off", message, at: choice?.at };
}

export function whyBanned({ layers }: Settings, source: JsonObject): Reason | undefined {
  const ban = marketplaceBan(layers, source);
  return ban && {
    code: "plugin-off",
    message: `the managed setting "${ban.key}" forbids its plugin's source`,
    at: placeIn(ban.layer.document, [spellingOf(ban.layer.declared, ban.key)]),
  };
}
