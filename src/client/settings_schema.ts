import * as v from "valibot";
import {
  anyObject,
  anything,
  either,
  type Fields,
  fields,
  flag,
  listOf,
  mapOf,
  number,
  objectWith,
  oneOf,
  text,
  texts,
} from "./shapes.ts";

const helper = fields(["type", oneOf("command")], ["command", text]);

const permissions = fields(
  ["allow ask deny", listOf(anything)],
  ["additionalDirectories", texts],
  ["allowedTools", anything],
  ["blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories", flag],
  ["defaultMode", oneOf("acceptEdits auto bypassPermissions default dontAsk manual plan")],
  ["disableAutoMode disableBypassPermissionsMode", oneOf("disable")],
);

const network = fields(
  ["allowedDomains allowUnixSockets deniedDomains", texts],
  ["allowAllUnixSockets allowLocalBinding", flag],
  ["httpProxyPort socksProxyPort", number],
);

const sandbox = fields(
  ["allowUnsandboxedCommands autoAllowBashIfSandboxed enabled failIfUnavailable", flag],
  ["enableWeakerNestedSandbox enableWeakerNetworkIsolation", flag],
  ["excludedCommands", texts],
  ["filesystem", objectWith(fields(["allowRead allowWrite denyRead denyWrite", texts]))],
  ["ignoreViolations", mapOf(texts)],
  ["network", objectWith(network)],
);

const autoMode = fields(["allow environment hard_deny soft_deny", texts], [
  "classifyAllShell",
  flag,
]);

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
    "requiredMinimumVersion timeFormat timeZone",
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
    "wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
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
    "syncClaudeAiSkills useAutoModeDuringPlan",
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
    "effortLevel extraKnownMarketplaces footerLinksRegexes forceLoginMethod hooks " +
    "ignorePatterns keybindingFlavor maxEffortLevel maxProseWidth mcpServers modelPicker " +
    "modelSettings policyHelper preferredNotifChannel prependPlugins promptCacheTtl spellcheck " +
    "spinnerTipsOverride strictPluginOnlyCustomization subagentPromptCacheTtl " +
    "subagentStatusLine taskOutputMaxChars teammateMode theme viewMode vimInsertModeRemaps",
    anything,
  ],
  ["enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID", either(text, texts)],
  ["blockedMarketplaces strictKnownMarketplaces", either(v.null, listOf(anyObject))],
  [
    "cleanupPeriodDays skillListingMaxDescChars",
    () => v.pipe(v.number(), v.integer(), v.minValue(1)),
  ],
  [
    "feedbackSurveyRate skillListingBudgetFraction",
    () => v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  ],
  ["attribution", either(flag, objectWith(fields(["commit pr", text], ["sessionUrl", flag])))],
  ["autoMode", objectWith(autoMode)],
  ["autoUpdatesChannel", oneOf("latest stable rc")],
  ["defaultShell", oneOf("bash powershell")],
  ["defaultView", oneOf("chat transcript")],
  ["enabledPlugins", mapOf(either(flag, texts))],
  ["env", anyObject],
  ["fileSuggestion", objectWith(fields(), helper)],
  ["modelOverrides", mapOf(text)],
  ["permissions", objectWith(permissions)],
  ["pluginConfigs", mapOf(anyObject)],
  ["sandbox", objectWith(sandbox)],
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
