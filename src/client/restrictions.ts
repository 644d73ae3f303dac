import { allowsUrl } from "./allowed_urls.ts";
import { asObject, type JsonObject, type JsonPath, own } from "../text/json.ts";
import type { Session, SettingSource } from "./session.ts";

/** The kind of a settings file. */
export type SettingsScope = SettingSource | "flag" | "managed";

/** A settings file that takes effect. Lists of layers go from the lowest precedence up. */
export interface Layer {
  scope: SettingsScope;
  settings: JsonObject;
}

export function isProjectLayer({ scope }: Layer): boolean {
  return scope === "project" || scope === "local";
}

/** How far the administrator stands behind a source of hooks. The restrictions go by this. */
export type Standing =
  /** Managed settings, and the plugins that they enable. */
  | "managed"
  /** Other plugins. */
  | "plugin"
  /** Managed skills and agents, and the skills of plugins. */
  | "approved-frontmatter"
  /** Other settings files, skills and agents. */
  | "personal";

/** A setting, flag or variable of the client that stops hooks wholesale. Only a setting has a layer. */
export interface Restriction<L extends Layer> {
  code: "disable-all-hooks" | "managed-hooks-only" | "plugin-only" | "safe-mode" | "bare";
  message: string;
  spares: readonly Standing[];
  layer?: L;
  path: JsonPath;
}

/** The scopes whose `env` can change how the client itself starts. */
const START_UP_SCOPES: readonly SettingsScope[] = ["user", "flag", "managed"];

export function lastSetting<L extends Layer>(layers: readonly L[], key: string): L | undefined {
  return layers.findLast(({ settings }) => (settings[key] ?? null) !== null);
}

function lastManaged<L extends Layer>(layers: readonly L[], key: string): L | undefined {
  return lastSetting(layers.filter(({ scope }) => scope === "managed"), key);
}

export function managedSetting(layers: readonly Layer[], key: string): unknown {
  return lastManaged(layers, key)?.settings[key];
}

/** A variable as the settings set it, with the layer that has the last word. */
export function settingsVariable<L extends Layer>(layers: readonly L[], name: string) {
  const valueIn = ({ settings }: Layer) => own(asObject(settings.env), name) ?? null;
  const layer = layers.findLast((candidate) => typeof valueIn(candidate) !== "object");
  return layer && { layer, value: String(valueIn(layer)) };
}

/** A variable that the client reads at start-up, which a project's `env` cannot set. */
export function startUpVariable<L extends Layer>(
  { host }: Session,
  layers: readonly L[],
  name: string,
): { layer?: L; value?: string } {
  const trusted = layers.filter(({ scope }) => START_UP_SCOPES.includes(scope));
  return settingsVariable(trusted, name) ?? { value: host.env(name) };
}

function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? "");
}

/** Whether the client goes back to the start folder after each Bash call. */
export function staysInStartFolder({ host }: Session, layers: readonly Layer[]): boolean {
  const name = "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR";
  return isOn(settingsVariable(layers, name)?.value ?? host.env(name));
}

/** Whether commands may also come as the tool `PowerShell`, given that there is one to run them. */
export function hasPowerShellTool({ host }: Session, layers: readonly Layer[]): boolean {
  const name = "CLAUDE_CODE_USE_POWERSHELL_TOOL";
  return isOn(settingsVariable(layers, name)?.value ?? host.env(name));
}

function isRestricted({ flags, host }: Session): boolean {
  return flags.restricted || isOn(host.env("CLAUDE_CODE_RESTRICTED"));
}

/** Why the client does not read this source, if so. */
export function omission(session: Session, source: SettingSource): string | undefined {
  if (isRestricted(session)) return `restricted mode leaves out the ${source} source`;
  return session.flags.settingSources?.includes(source) === false
    ? `--setting-sources leaves out the ${source} source`
    : undefined;
}

/** Local and higher scopes decide either way. Below them, one `true` is enough. */
function disablingLayer<L extends Layer>(layers: readonly L[]): L | undefined {
  const last = lastSetting(layers, "disableAllHooks");
  const deciding = last?.scope === "project" ? layers : last ? [last] : [];
  return deciding.findLast(({ settings }) => settings.disableAllHooks === true);
}

/** The managed setting that confines `surface`, or else anything, to plugins, if it is in force. */
export function pluginOnly<L extends Layer>(
  layers: readonly L[],
  surface?: "hooks" | "skills" | "agents",
): Restriction<L> | undefined {
  const key = "strictPluginOnlyCustomization";
  const layer = layers.findLast(({ scope, settings: { [key]: value } }) =>
    scope === "managed" &&
    (Array.isArray(value)
      ? value.some((one) => !surface || one === surface)
      : (value ?? false) !== false)
  );
  if (!layer || managedSetting(layers, key) === false) return undefined;
  const message = `"${key}" allows only managed and ${
    surface ? `plugin ${surface}` : "installed plugins"
  }`;
  const spares = ["managed", "plugin", "approved-frontmatter"] as const;
  return { code: "plugin-only", message, spares, layer, path: [key] };
}

const MODES = [
  { code: "bare", flag: "bare", variable: "CLAUDE_CODE_SIMPLE" },
  { code: "safe-mode", flag: "safeMode", variable: "CLAUDE_CODE_SAFE_MODE" },
] as const;

/** Every restriction that stops hooks in this session, the widest first. */
export function restrictionsInForce<L extends Layer>(
  session: Session,
  layers: readonly L[],
): Restriction<L>[] {
  const restrictions: Restriction<L>[] = [];
  const spares = ["managed"] as const;
  const disabling = disablingLayer(layers);
  if (disabling) {
    restrictions.push({
      code: "disable-all-hooks",
      message: '"disableAllHooks" is on',
      spares: disabling.scope === "managed" ? [] : spares,
      layer: disabling,
      path: ["disableAllHooks"],
    });
  }
  for (const { code, flag, variable } of MODES) {
    const { layer, value } = startUpVariable(session, layers, variable);
    const path = ["env", variable];
    if (session.flags[flag]) {
      restrictions.push({ code, message: `--${code} is given`, spares, path });
    } else if (isOn(value)) {
      restrictions.push({ code, message: `${variable} is set`, spares, layer, path });
    }
  }
  const key = "allowManagedHooksOnly";
  const layer = lastManaged(layers, key);
  if (layer && layer.settings[key] !== false && layer.settings[key] !== "false") {
    const message = `"${key}" is on`;
    restrictions.push({ code: "managed-hooks-only", message, spares, layer, path: [key] });
  }
  const confinement = pluginOnly(layers, "hooks");
  return confinement ? [...restrictions, confinement] : restrictions;
}

/** Bare mode skips the `SessionStart` event itself, unless managed settings enable a plugin. */
export function skipsSessionStart(
  restrictions: readonly Restriction<Layer>[],
  layers: readonly Layer[],
) {
  return restrictions.some(({ code }) => code === "bare") &&
    !layers.some(({ scope, settings }) =>
      scope === "managed" && Object.values(asObject(settings.enabledPlugins)).includes(true)
    );
}

/**
 * The layer whose `allowedHttpHookUrls` vetoes this URL. The lists of all layers add up, but bind a
 * managed hook only if managed settings have one.
 */
export function urlVeto<L extends Layer>(
  layers: readonly L[],
  url: string,
  isManagedHook = false,
): L | undefined {
  if (isManagedHook && !lastManaged(layers, "allowedHttpHookUrls")) return undefined;
  const patterns = layers.flatMap(({ settings }) => settings.allowedHttpHookUrls ?? []);
  return patterns.some((pattern) => allowsUrl(String(pattern), url))
    ? undefined
    : lastSetting(layers, "allowedHttpHookUrls");
}
