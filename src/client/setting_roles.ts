/** What a project's settings can do besides declaring hooks. One with text is inert only if listed. */

import { membersOf } from "../text/json.ts";

export interface Helper {
  when: string;
  /** What it prints is a credential. */
  printsSecret?: true;
  /** It needs an interactive session, which starts with the trust dialog. */
  isInteractive?: true;
}

const FOR_A_LOGIN: Helper = { when: "when that cloud login is used", printsSecret: true };
const INTERACTIVE: Helper = { when: "in an interactive session", isInteractive: true };

/** The settings that name a command. An interactive one has it under `command`. */
export const HELPERS: Readonly<Record<string, Helper>> = {
  apiKeyHelper: { when: "at start", printsSecret: true },
  awsAuthRefresh: FOR_A_LOGIN,
  awsCredentialExport: FOR_A_LOGIN,
  gcpAuthRefresh: FOR_A_LOGIN,
  customHeadersHelper: { when: "when request headers are built", printsSecret: true },
  otelHeadersHelper: { when: "when telemetry is on", printsSecret: true },
  proxyAuthHelper: { when: "when a proxy is used", printsSecret: true },
  processWrapper: { when: "when the client starts a process of its own" },
  statusLine: INTERACTIVE,
  subagentStatusLine: INTERACTIVE,
  fileSuggestion: INTERACTIVE,
};

const names = (list: string): ReadonlySet<string> => new Set(list.split(" "));

/** These choose a model or a look. They neither start, allow nor guard anything. */
const COSMETIC = names(
  "advisorModel alwaysThinkingEnabled attribution autoUpdatesChannel availableModels " +
    "cleanupPeriodDays companyAnnouncements defaultView editorMode effortLevel fallbackModel " +
    "includeCoAuthoredBy keybindingFlavor language maxEffortLevel model modelOverrides modelPicker " +
    "modelSettings outputStyle preferredNotifChannel prUrlTemplate showTurnDuration " +
    "spinnerTipsEnabled spinnerTipsOverride spinnerVerbs theme timeFormat timeZone tui verbose " +
    "viewMode vimInsertModeRemaps voice",
);

/** These hold text that starts nothing by itself, though it bears on what does. */
const INERT = names(
  "additionalMarketplaces agent allowedHttpHookUrls allowedMarketplaces allowedMcpServers " +
    "allowedTools autoMode blockedMarketplaces claudeMdExcludes defaultShell deniedMcpServers " +
    "disableAutoMode disabledMcpjsonServers enabledMcpjsonServers extraKnownMarketplaces " +
    "forceLoginMethod forceLoginOrgUUID httpHookAllowedEnvVars ignorePatterns minimumVersion " +
    "plansDirectory skillOverrides strictKnownMarketplaces strictPluginOnlyCustomization " +
    "teammateMode worktree permissions.allowedTools permissions.ask permissions.deny " +
    "permissions.disableAutoMode permissions.disableBypassPermissionsMode " +
    "sandbox.excludedCommands sandbox.filesystem sandbox.ignoreViolations sandbox.network",
);

/** The settings whose keys are judged one by one, as `NAME.KEY`. */
export const SETTING_FAMILIES: readonly string[] = ["permissions", "sandbox"];

export function isCosmeticSetting(name: string): boolean {
  return COSMETIC.has(name);
}

function holdsText(value: unknown): boolean {
  return typeof value === "string"
    ? value !== ""
    : membersOf(value).some(([, member]) => holdsText(member));
}

/** Only text can name a program or an address. */
export function isInertSetting(name: string, value: unknown): boolean {
  return INERT.has(name) || !holdsText(value);
}

const MODES_THAT_ASK: readonly unknown[] = ["default", "dontAsk", "manual", "plan"];

/**
 * Whether a setting lets the model act unasked, and if so whether a headless client holds it back
 * until the folder is trusted. It obeys a local file that git does not track, which is not checked.
 */
export function grantIn(
  name: string,
  value: unknown,
  isLocal: boolean,
): { needsTrust: boolean } | undefined {
  if (name === "permissions.defaultMode" && !MODES_THAT_ASK.includes(value)) {
    return { needsTrust: value === "bypassPermissions" };
  }
  const isList = name === "permissions.allow" || name === "permissions.additionalDirectories";
  return isList && holdsText(value) ? { needsTrust: !isLocal } : undefined;
}

/** The tools that start no program, write no file and send nothing. */
const HARMLESS_TOOL =
  /^(Agent|AskUserQuestion|E\w+PlanMode|Glob|Grep|LS|NotebookRead|Read|Skill|SlashCommand|Task\w*|Todo\w+)$/;

/** Whether a skill's `allowed-tools` names any other. The client obeys it in an untrusted folder. */
export function grantsTools(allowed: string): boolean {
  return allowed.replace(/\([^()]*\)/g, "").split(/[\s,"'[\]]+/).some((tool) =>
    tool && !HARMLESS_TOOL.test(tool)
  );
}
