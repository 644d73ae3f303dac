import * as v from "valibot";
import {
  anyObject,
  anything,
  each,
  type Fields,
  flag,
  mapOf,
  objectWith,
  text,
  texts,
} from "./shapes.ts";

const oneOf = (values: string) => v.picklist(values.split(" "));
const anyList = v.array(anything);
const count = v.pipe(v.number(), v.integer(), v.minValue(1));
const fraction = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const helper = { type: v.literal("command"), command: text };

/**
 * The settings whose values can cost a file all its hooks, as recorded from the client.
 * `anything` marks a setting that the client forgives. A key that is not here cannot be judged.
 */
export const SETTINGS: Fields = {
  ...each(
    "$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory " +
      "awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl " +
      "gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle plansDirectory " +
      "pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper requiredMaximumVersion " +
      "requiredMinimumVersion timeFormat timeZone",
    text,
  ),
  ...each(
    "agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp " +
      "allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly " +
      "alwaysThinkingEnabled autoCompactEnabled autoContinueAtUsageLimit autoDreamEnabled " +
      "autoMemoryEnabled autoScrollEnabled autoUploadSessions bashEditDiffEnabled " +
      "channelsEnabled disableAgentView disableAllHooks disableArtifact disableBundledSkills " +
      "disableClaudeAiConnectors disableCommandPluginSources disableRemoteControl " +
      "disableReplyCheck disableSideloadFlags disableSkillShellExecution disableWorkflows " +
      "emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows " +
      "enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled " +
      "forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions " +
      "inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled " +
      "prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore " +
      "respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps " +
      "showThinkingSummaries showTurnDuration skipAutoPermissionPrompt " +
      "skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled " +
      "switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled " +
      "terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled " +
      "useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled " +
      "workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
    flag,
  ),
  ...each(
    "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel " +
      "httpHookAllowedEnvVars pluginSuggestionMarketplaces",
    texts,
  ),
  ...each(
    "allowedMcpServers allowedTools appendPlugins askUserQuestionTimeout autoCompactWindow " +
      "bashOutputMaxChars crossSessionInbound deniedMcpServers dialogExpiry editorMode " +
      "effortLevel extraKnownMarketplaces footerLinksRegexes forceLoginMethod hooks " +
      "ignorePatterns keybindingFlavor maxEffortLevel maxProseWidth mcpServers modelPicker " +
      "modelSettings policyHelper preferredNotifChannel prependPlugins promptCacheTtl spellcheck " +
      "spinnerTipsOverride strictPluginOnlyCustomization subagentPromptCacheTtl " +
      "subagentStatusLine taskOutputMaxChars teammateMode theme viewMode vimInsertModeRemaps",
    anything,
  ),
  ...each("enabledMcpjsonServers disabledMcpjsonServers forceLoginOrgUUID", v.union([text, texts])),
  ...each("blockedMarketplaces strictKnownMarketplaces", v.nullable(v.array(anyObject))),
  ...each("cleanupPeriodDays skillListingMaxDescChars", count),
  ...each("feedbackSurveyRate skillListingBudgetFraction", fraction),
  attribution: v.union([flag, objectWith({ commit: text, pr: text, sessionUrl: flag })]),
  autoMode: objectWith({
    ...each("allow environment hard_deny soft_deny", texts),
    classifyAllShell: flag,
  }),
  autoUpdatesChannel: oneOf("latest stable rc"),
  defaultShell: oneOf("bash powershell"),
  defaultView: oneOf("chat transcript"),
  enabledPlugins: mapOf(v.union([flag, texts])),
  env: anyObject,
  fileSuggestion: objectWith({}, helper),
  modelOverrides: mapOf(text),
  permissions: objectWith({
    ...each("allow ask deny", anyList),
    ...each("disableAutoMode disableBypassPermissionsMode", v.literal("disable")),
    ...each("blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories", flag),
    additionalDirectories: texts,
    allowedTools: anything,
    defaultMode: oneOf("acceptEdits auto bypassPermissions default dontAsk manual plan"),
  }),
  pluginConfigs: mapOf(anyObject),
  sandbox: objectWith({
    ...each(
      "allowUnsandboxedCommands autoAllowBashIfSandboxed enabled enableWeakerNestedSandbox " +
        "enableWeakerNetworkIsolation failIfUnavailable",
      flag,
    ),
    excludedCommands: texts,
    filesystem: objectWith(each("allowRead allowWrite denyRead denyWrite", texts)),
    ignoreViolations: mapOf(texts),
    network: objectWith({
      ...each("allowedDomains allowUnixSockets deniedDomains", texts),
      ...each("allowAllUnixSockets allowLocalBinding", flag),
      ...each("httpProxyPort socksProxyPort", v.number()),
    }),
  }),
  skillOverrides: mapOf(oneOf("on name-only user-invocable-only off")),
  spinnerVerbs: objectWith({}, { mode: oneOf("append replace"), verbs: texts }),
  statusLine: objectWith(
    { padding: v.number(), refreshInterval: anything, hideVimModeIndicator: flag },
    helper,
  ),
  tui: oneOf("default fullscreen"),
  voice: objectWith({ enabled: flag, autoSubmit: flag, mode: oneOf("hold tap") }),
  worktree: objectWith({
    ...each("sparsePaths symlinkDirectories", texts),
    ...each("bgIsolation location", anything),
    baseRef: oneOf("fresh head"),
  }),
};
