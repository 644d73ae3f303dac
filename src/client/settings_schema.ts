import * as v from "valibot";
import { attempt } from "../host/errors.ts";
import {
  anything,
  chosenBy,
  either,
  type Fields,
  fields,
  flag,
  listOf,
  mapOf,
  matching,
  number,
  objectWith,
  oneOf,
  text,
  texts,
  wholeNumber,
} from "./shapes.ts";
import { sandbox } from "./sandbox_schema.ts";
import { declaredMarketplaces, marketplaceSource } from "./marketplace_schema.ts";
import { isObject } from "../text/json.ts";

/** The client turns each `env` value into text, which an object's own `toString` key prevents. */
function canBecomeText(value: unknown): boolean {
  return attempt(() => String(value)) !== undefined;
}

const helper = fields(["type", oneOf("command")], ["command", text]);

const permissions = fields(
  ["allow ask deny", listOf(anything)],
  ["additionalDirectories", texts],
  [
    "allowedTools blockReadsExemptPaths workingDirectoriesAsGiven workingDirectoriesExclude",
    anything,
  ],
  ["blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories", flag],
  ["blockFileToolReadsOutsideWorkingDirectories denyInsteadOfPrompting", flag],
  ["webFetchAllowRulesSkipAsk", flag],
  ["defaultMode", oneOf("acceptEdits auto bypassPermissions default dontAsk manual plan")],
  ["disableAutoMode disableBypassPermissionsMode", oneOf("disable")],
);

const autoMode = fields(["allow environment hard_deny soft_deny", texts], [
  "classifyAllShell",
  flag,
], ["holdsAdministratorDenyRules", anything]);

const attribution = objectWith(fields(["commit pr", text], ["sessionUrl", flag]));

const optionValues = mapOf(either(text, number, flag, texts));
const pluginConfig = fields(["options", optionValues], ["mcpServers", mapOf(optionValues)]);

const sshConfig = objectWith(
  fields(["sshIdentityFile startDirectory", text], ["sshPort", wholeNumber()]),
  fields(["id name sshHost", text]),
);

const remoteTools = fields(["allowUnattendedServing allowWithoutSandbox", flag], [
  "chatTools",
  texts,
]);

const breakReminder = fields(["enabled", flag], [
  "breakThresholdMinutes intervalMinutes",
  wholeNumber(1),
], ["message", text]);

const quietHours = fields(["enabled", flag], ["start end", matching(/^([01]?\d|2[0-3]):[0-5]\d$/)]);

const statusLine = fields(["padding", number], ["refreshInterval", anything], [
  "hideVimModeIndicator",
  flag,
]);

const worktree = fields(
  ["sparsePaths symlinkDirectories", texts],
  ["bgIsolation location", anything],
  ["baseRef", oneOf("fresh head")],
);

/**
 * The settings whose values can cost a file all its hooks, as recorded from the client.
 * `anything` marks a setting that the client forgives. A key that is not here cannot be judged.
 */
export const SETTINGS: Fields = fields(
  [
    "$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory " +
    "awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl " +
    "gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory " +
    "pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion " +
    "requiredMinimumVersion timeFormat timeZone modelCatalogPublicKey modelCatalogUrl",
    text,
  ],
  [
    "agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp " +
    "alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled autoMemoryEnabled " +
    "autoScrollEnabled bashEditDiffEnabled disableAllHooks disableReplyCheck " +
    "emojiCompletionEnabled fastMode forceRemoteSettingsRefresh idleCompaction " +
    "includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled " +
    "precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled " +
    "respectGitignore respondToBashCommands showClearContextOnPlanAccept " +
    "showMessageTimestamps showThinkingSummaries showTurnDuration spinnerTipsEnabled " +
    "switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled " +
    "terminalTitleFromRename todoFeatureEnabled verbose voiceEnabled " +
    "wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings " +
    "allowNestedModelAccessUnderForceLogin awaySummaryEnabled clawdFileProgressEnabled " +
    "doneMeansMerged keepAwakeWhileWorking sessionTitleUpdatesEnabled " +
    "totalTokensReminderAfterUserTurn",
    flag,
  ],
  [
    "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly " +
    "autoContinueAtUsageLimit autoUploadSessions channelsEnabled disableAgentView " +
    "disableArtifact disableBundledSkills disableClaudeAiConnectors " +
    "disableCommandPluginSources disableRemoteControl disableSideloadFlags " +
    "disableSkillShellExecution disableWorkflows enableAllProjectMcpServers enableArtifact " +
    "enableWorkflows enforceAvailableModels fastModePerSessionOptIn fileCheckpointingEnabled " +
    "isolatePeerMachines remoteControlAtStartup skipAutoPermissionPrompt " +
    "skipDangerousModePermissionPrompt skipWebFetchPreflight syncClaudeAiPlugins " +
    "syncClaudeAiSkills useAutoModeDuringPlan disableLocalMcpServers " +
    "disableWindowsBashCommandSplit responseComparisonEnabled skipWorkflowUsageWarning",
    either(flag, v.null),
  ],
  [
    "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel " +
    "httpHookAllowedEnvVars pluginSuggestionMarketplaces",
    texts,
  ],
  [
    "allowedMcpServers allowedTools appendPlugins askUserQuestionTimeout autoCompactWindow " +
    "bashOutputMaxChars crossSessionInbound deniedMcpServers dialogExpiry editorMode " +
    "effortLevel footerLinksRegexes forceLoginMethod hooks " +
    "ignorePatterns keybindingFlavor maxEffortLevel maxProseWidth mcpServers modelPicker " +
    "modelSettings policyHelper preferredNotifChannel prependPlugins promptCacheTtl spellcheck " +
    "spinnerTipsOverride strictPluginOnlyCustomization subagentPromptCacheTtl " +
    "subagentStatusLine taskOutputMaxChars teammateMode theme viewMode vimInsertModeRemaps " +
    "additionalDirectoryConfigRoots allowedProviders autoCompactOfferAnswer " +
    "autoCompactRaisedForLoad desktopMcpServersListScope fiveHourStopPercent " +
    "forceLoginGatewayUrl gatewayInternalNetworks inferenceIdpOidc managedMcpServers " +
    "modelPricing modelProposedGoals pluginRedirects policyHelpers precomputeArmTokens " +
    "remoteControl remoteMessageReceipts sshHostCommands ultracode " +
    "attributionProjectPolicy availableModelsMatch deniedModels lockedEffortLevel",
    anything,
  ],
  ["enabledMcpjsonServers disabledMcpjsonServers", either(matching(/^[\w-]+$/), texts)],
  ["forceLoginOrgUUID", either(text, texts)],
  ["extraKnownMarketplaces", declaredMarketplaces],
  ["blockedMarketplaces strictKnownMarketplaces", () => v.nullable(listOf(marketplaceSource)())],
  [
    "cleanupPeriodDays skillListingMaxDescChars totalTokensReminderBudget",
    wholeNumber(1),
  ],
  ["desktopSessionCleanupPeriodDays", wholeNumber(0)],
  ["skillListingBudgetFraction", () => v.pipe(v.number(), v.gtValue(0), v.maxValue(1))],
  [
    "feedbackSurveyRate",
    () => v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  ],
  ["allowedChannelPlugins", listOf(objectWith(fields(), fields(["marketplace plugin", text])))],
  ["attribution", chosenBy((value) => isObject(value) ? attribution : flag)],
  ["breakReminder", objectWith(breakReminder)],
  ["daemonColdStart", oneOf("ask transient")],
  ["disableAutoMode", either(v.null, oneOf("disable"))],
  ["disableDeepLinkRegistration", either(v.null, flag, oneOf("disable"))],
  ["feedbackDrafts", either(v.null, oneOf("notify off quiet"))],
  ["managedSourcesBehavior parentSettingsBehavior", oneOf("first-wins merge")],
  ["quietHours", objectWith(quietHours)],
  ["remote", objectWith(fields(["defaultEnvironmentId", text]))],
  ["remoteTools", objectWith(remoteTools)],
  ["sshConfigs", listOf(sshConfig)],
  ["totalTokensReminder", oneOf("countdown fixed infinite off padded-countdown")],
  ["workflowSizeGuideline", oneOf("small medium large unrestricted")],
  ["autoMode", objectWith(autoMode)],
  ["autoUpdatesChannel", oneOf("latest stable rc")],
  ["defaultShell", oneOf("bash powershell")],
  ["defaultView", oneOf("chat transcript")],
  ["enabledPlugins", mapOf(either(flag, texts))],
  ["env", mapOf(() => v.custom(canBecomeText))],
  ["fileSuggestion", objectWith(fields(), helper)],
  ["modelOverrides", mapOf(text)],
  ["permissions", objectWith(permissions)],
  ["pluginConfigs", mapOf(objectWith(pluginConfig))],
  ["sandbox", sandbox],
  ["skillOverrides", mapOf(oneOf("on name-only user-invocable-only off"))],
  [
    "spinnerVerbs",
    objectWith(fields(), fields(["mode", oneOf("append replace")], ["verbs", texts])),
  ],
  ["statusLine", objectWith(statusLine, helper)],
  ["tui", oneOf("default fullscreen")],
  ["voice", objectWith(fields(["enabled autoSubmit", flag], ["mode", oneOf("hold tap")]))],
  ["worktree", objectWith(worktree)],
);

/** Second names of settings. Where a file sets both, the first name counts. */
export const SETTING_ALIASES: ReadonlyMap<string, string> = new Map([
  ["additionalMarketplaces", "extraKnownMarketplaces"],
  ["allowedMarketplaces", "strictKnownMarketplaces"],
]);
