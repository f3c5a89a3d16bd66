//! The keys of a settings file: the shape of each, and the files from which the client takes it.

use super::shape::Reach::{Managed, Personal, User};
use super::shape::Shape::{
    Any, Bool, Choice, Either, Fraction, List, Map, Number, Object, Text, Whole,
};
use super::shape::{Key, STRINGS, Shape, key};

/// A whole settings file. The inside of `hooks` has rules of its own.
pub const FILE: Shape = Object(KEYS);

/// Settings whose keys are names of the user's choosing, and so are never taken for events.
#[rustfmt::skip]
pub const NAMED_BY_USER: &[&str] = &[
    "mcpServers", "managedMcpServers", "lspServers", "pluginConfigs", "enabledPlugins",
    "extraKnownMarketplaces", "env", "skillOverrides", "modelSettings",
];

/// All that a plugin's own `settings.json` can set.
pub const PLUGIN_KEYS: &[&str] = &["agent", "subagentStatusLine"];

/// Keys that the client reads from `.claude.json` alone.
#[rustfmt::skip]
pub const CLIENT_STATE_KEYS: &[&str] = &[
    "autoConnectIde", "autoInstallIdeExtension", "diffTool", "externalEditorContext",
    "permissionExplainerEnabled", "teammateDefaultModel",
];

/// Values of `permissions.defaultMode` that a project can't choose for its user.
pub const USER_ONLY_MODES: &[&str] = &["auto", "bypassPermissions"];

/// Variables that `env` can set in user settings only.
#[rustfmt::skip]
pub const USER_ONLY_VARIABLES: &[&str] = &[
    "CLAUDE_CODE_PROCESS_WRAPPER", "CLAUDE_CODE_SYNC_SKILLS", "CLAUDE_CODE_SYNC_PLUGINS",
    "CLAUDE_CODE_PLUGIN_CACHE_DIR", "CLAUDE_CODE_PLUGIN_SEED_DIR",
];

/// Variables that `env` can set in no file.
#[rustfmt::skip]
pub const RESERVED_VARIABLES: &[&str] = &[
    "CLAUDE_CODE_REMOTE", "CLAUDE_CODE_ACCOUNT_UUID", "CLAUDE_CODE_MESSAGING_SOCKET",
    "CLAUDE_CODE_MESSAGING_TOKEN", "CLAUDE_CODE_PROJECT_DIR_NAME",
];

const DISABLE: Shape = Choice(&["disable"]);
const COMMAND: Shape = Object(&[
    key("type", Choice(&["command"])).required(),
    key("command", Text).required(),
]);
/// The client drops an item that is no string, and keeps the rest.
const RULES: Shape = List(&Any);

#[rustfmt::skip]
const PERMISSIONS: &[Key] = &[
    key("allow", RULES), key("ask", RULES), key("deny", RULES),
    key("additionalDirectories", STRINGS),
    key("defaultMode", Choice(&["default", "manual", "acceptEdits", "plan", "auto", "dontAsk",
        "bypassPermissions"])),
    key("disableAutoMode", DISABLE), key("disableBypassPermissionsMode", DISABLE),
    key("denyInsteadOfPrompting", Bool), key("blockReadsOutsideWorkingDirectories", Bool),
    key("blockFileToolReadsOutsideWorkingDirectories", Bool),
    key("blockWritesOutsideWorkingDirectories", Bool),
    key("blockReadsExemptPaths", STRINGS).lenient(),
    key("workingDirectoriesAsGiven", STRINGS).lenient(),
    key("workingDirectoriesExclude", STRINGS).lenient(), key("webFetchAllowRulesSkipAsk", Bool),
];

#[rustfmt::skip]
const NETWORK: &[Key] = &[
    key("allowedDomains", STRINGS), key("deniedDomains", STRINGS), key("allowUnixSockets", STRINGS),
    key("allowAllUnixSockets", Bool), key("allowLocalBinding", Bool),
    key("allowMachLookup", STRINGS), key("httpProxyPort", Number), key("socksProxyPort", Number),
    key("allowManagedDomainsOnly", Bool).only(Managed),
    key("strictAllowlist", Bool).only(User).since(219), key("tlsTerminate", Any).only(User),
    key("covers", Any), key("allow", Any), key("ask", Any), key("deny", Any),
    key("trustGitOverSsh", Any), key("allowLocalPorts", Any),
];

#[rustfmt::skip]
const FILESYSTEM: &[Key] = &[
    key("allowRead", STRINGS), key("allowWrite", STRINGS), key("denyRead", STRINGS),
    key("denyWrite", STRINGS), key("allowManagedReadPathsOnly", Bool).only(Managed),
    key("disabled", Bool).only(User).since(216), key("allow", Any), key("ask", Any),
    key("deny", Any),
];

#[rustfmt::skip]
const SANDBOX: &[Key] = &[
    key("enabled", Bool), key("failIfUnavailable", Bool), key("autoAllowBashIfSandboxed", Bool),
    key("allowUnsandboxedCommands", Bool), key("excludedCommands", STRINGS),
    key("ignoreViolations", Map(&STRINGS)), key("network", Object(NETWORK)),
    key("filesystem", Object(FILESYSTEM)), key("credentials", Map(&Any)).since(187),
    key("enableWeakerNestedSandbox", Bool), key("enableWeakerNetworkIsolation", Bool),
    key("windows", Any), key("allowNestedUserNamespaces", Bool), key("allowNewRepositories", Bool),
    key("limits", Any), key("allowAppleEvents", Bool).only(User), key("ripgrep", Any).only(User),
    key("bwrapPath", Any).only(Managed), key("socatPath", Any).only(Managed),
    key("allowManagedExcludedCommandsOnly", Bool).only(Managed),
];

#[rustfmt::skip]
const STATUS_LINE: &[Key] = &[
    key("type", Choice(&["command"])).required(), key("command", Text).required(),
    key("padding", Number), key("refreshInterval", Number).lenient(),
    key("hideVimModeIndicator", Bool),
];

#[rustfmt::skip]
const WORKTREE: &[Key] = &[
    key("symlinkDirectories", STRINGS), key("sparsePaths", STRINGS),
    key("baseRef", Choice(&["fresh", "head"])),
    key("bgIsolation", Choice(&["worktree", "none"])).lenient().since(143),
    key("location", Text).lenient(),
];

const MARKETPLACE: Shape = Object(&[
    key("source", Map(&Any)).required(),
    key("autoUpdate", Bool),
    key("installLocation", Text),
]);
const SERVER_FILTERS: Shape = List(&Map(&Any));

#[rustfmt::skip]
pub const KEYS: &[Key] = &[
    key("permissions", Object(PERMISSIONS)), key("sandbox", Object(SANDBOX)),
    key("worktree", Object(WORKTREE)), key("env", Map(&Any)), key("modelOverrides", Map(&Text)),
    key("pluginConfigs", Map(&Map(&Any))).only(User), key("statusLine", Object(STATUS_LINE)),
    key("fileSuggestion", COMMAND), key("subagentStatusLine", COMMAND).lenient(),
    key("enabledPlugins", Map(&Either(&STRINGS, &Bool))),
    key("extraKnownMarketplaces", Map(&MARKETPLACE)).lenient(),
    key("allowedMcpServers", SERVER_FILTERS).lenient(),
    key("deniedMcpServers", SERVER_FILTERS).lenient(),
    key("skillOverrides", Map(&Choice(&["on", "name-only", "user-invocable-only", "off"]))),
    key("attribution",
        Either(&Bool, &Object(&[key("commit", Text), key("pr", Text), key("sessionUrl", Bool)]))),
    key("spinnerVerbs", Object(&[key("mode", Choice(&["append", "replace"])).required(),
        key("verbs", STRINGS).required()])),
    key("voice", Object(&[key("enabled", Bool), key("mode", Choice(&["hold", "tap"])),
        key("autoSubmit", Bool)])),
    key("autoMode", Map(&Any)).only(User), key("disableAutoMode", DISABLE),
    key("disableDeepLinkRegistration", DISABLE),

    key("cleanupPeriodDays", Whole(1)), key("desktopSessionCleanupPeriodDays", Whole(0)),
    key("skillListingMaxDescChars", Whole(1)), key("skillListingBudgetFraction", Fraction),
    key("feedbackSurveyRate", Fraction), key("autoCompactWindow", Whole(1)).lenient(),
    key("bashOutputMaxChars", Whole(1)).lenient(), key("taskOutputMaxChars", Whole(1)).lenient(),
    key("maxProseWidth", Whole(40)).lenient(),

    key("askUserQuestionTimeout", Choice(&["60s", "5m", "10m", "never"]))
        .lenient().only(User).since(200),
    key("autoUpdatesChannel", Choice(&["latest", "stable", "rc"])),
    key("availableModelsMatch", Choice(&["prefix", "exact"])),
    key("crossSessionInbound", Choice(&["accept", "hold", "refuse"])).lenient().since(224),
    key("daemonColdStart", Choice(&["transient", "ask"])),
    key("defaultShell", Choice(&["bash", "powershell"])),
    key("defaultView", Choice(&["chat", "transcript"])),
    key("dialogExpiry", Choice(&["60s", "5m", "10m", "never"])).lenient().only(User).since(224),
    key("editorMode", Choice(&["normal", "vim"])).lenient(),
    key("effortLevel", Choice(&["low", "medium", "high", "xhigh"])).lenient(),
    key("feedbackDrafts", Choice(&["notify", "quiet", "off"])),
    key("forceLoginMethod", Choice(&["claudeai", "console", "gateway"])).lenient(),
    key("keybindingFlavor", Choice(&["classic", "readline"])).lenient().since(238),
    key("lockedEffortLevel", Choice(&["low", "medium", "high", "xhigh"])),
    key("managedSourcesBehavior", Choice(&["first-wins", "merge"])).only(Managed),
    key("maxEffortLevel", Choice(&["low", "medium", "high", "xhigh", "max"])).lenient(),
    key("parentSettingsBehavior", Choice(&["first-wins", "merge"])).only(Managed),
    key("promptCacheTtl", Choice(&["5m", "1h"])).lenient(),
    key("subagentPromptCacheTtl", Choice(&["5m", "1h"])).lenient(),
    key("teammateMode", Choice(&["auto", "tmux", "iterm2", "in-process"])).lenient(),
    key("tui", Choice(&["default", "fullscreen"])),
    key("viewMode", Choice(&["default", "verbose", "focus"])).lenient(),
    key("workflowSizeGuideline", Choice(&["unrestricted", "small", "medium", "large"])).since(219),
    key("preferredNotifChannel", Choice(&["auto", "iterm2", "terminal_bell", "iterm2_with_bell",
        "kitty", "ghostty", "notifications_disabled"])).lenient(),

    key("agentPushNotifEnabled", Bool), key("allowAllClaudeAiMcps", Bool).only(Managed),
    key("allowClaudeInChromeWithManagedMcp", Bool),
    key("allowManagedHooksOnly", Bool).only(Managed),
    key("allowManagedMcpServersOnly", Bool).only(Managed),
    key("allowManagedPermissionRulesOnly", Bool).only(Managed),
    key("allowNestedModelAccessUnderForceLogin", Bool), key("alwaysThinkingEnabled", Bool),
    key("autoCompactEnabled", Bool), key("autoContinueAtUsageLimit", Bool),
    key("autoDreamEnabled", Bool), key("autoMemoryEnabled", Bool), key("autoScrollEnabled", Bool),
    key("autoUploadSessions", Bool), key("awaySummaryEnabled", Bool),
    key("axScreenReader", Bool).lenient().since(181), key("bashEditDiffEnabled", Bool),
    key("channelsEnabled", Bool).only(Managed), key("disableAgentView", Bool),
    key("disableAllHooks", Bool), key("disableArtifact", Bool), key("disableBundledSkills", Bool),
    key("disableClaudeAiConnectors", Bool).since(182),
    key("disableCommandPluginSources", Bool).only(Managed), key("disableLocalMcpServers", Bool),
    key("disableRemoteControl", Bool), key("disableReplyCheck", Bool),
    key("disableSideloadFlags", Bool).only(Managed), key("disableSkillShellExecution", Bool),
    key("disableWindowsBashCommandSplit", Bool), key("disableWorkflows", Bool),
    key("emojiCompletionEnabled", Bool), key("enableAllProjectMcpServers", Bool),
    key("enableArtifact", Bool).since(196), key("enableWorkflows", Bool),
    key("enforceAvailableModels", Bool).since(175), key("fastMode", Bool),
    key("fastModePerSessionOptIn", Bool), key("fileCheckpointingEnabled", Bool),
    key("forceRemoteSettingsRefresh", Bool).only(Managed), key("idleCompaction", Bool),
    key("includeCoAuthoredBy", Bool), key("includeGitInstructions", Bool),
    key("inputNeededNotifEnabled", Bool), key("isolatePeerMachines", Bool),
    key("keepAwakeWhileWorking", Bool), key("precomputeCompactionEnabled", Bool),
    key("prefersReducedMotion", Bool), key("promptSuggestionEnabled", Bool),
    key("remoteControlAtStartup", Bool), key("respectGitignore", Bool),
    key("respondToBashCommands", Bool).since(186), key("sessionTitleUpdatesEnabled", Bool),
    key("showClearContextOnPlanAccept", Bool), key("showMessageTimestamps", Bool),
    key("showThinkingSummaries", Bool), key("showTurnDuration", Bool),
    key("skipAutoPermissionPrompt", Bool).only(User),
    key("skipDangerousModePermissionPrompt", Bool).only(Personal),
    key("skipWebFetchPreflight", Bool), key("skipWorkflowUsageWarning", Bool),
    key("spinnerTipsEnabled", Bool), key("switchModelsOnFlag", Bool),
    key("syncClaudeAiPlugins", Bool), key("syncClaudeAiSkills", Bool).only(Personal),
    key("syntaxHighlightingDisabled", Bool), key("terminalProgressBarEnabled", Bool),
    key("terminalTitleFromRename", Bool), key("todoFeatureEnabled", Bool),
    key("ultracode", Bool).lenient(), key("useAutoModeDuringPlan", Bool).only(Personal),
    key("verbose", Bool), key("voiceEnabled", Bool),
    key("wheelScrollAccelerationEnabled", Bool).since(174),
    key("workflowKeywordTriggerEnabled", Bool).since(157),
    key("wslInheritsWindowsSettings", Bool).only(Managed),

    key("$schema", Text), key("advisorModel", Text), key("agent", Text), key("apiKeyHelper", Text),
    key("attributionProject", Text), key("autoMemoryDirectory", Text), key("awsAuthRefresh", Text),
    key("awsCredentialExport", Text), key("claudeMd", Text).only(Managed),
    key("customHeadersHelper", Text), key("desktopMcpServersListScope", Text).lenient(),
    key("downloadsMirrorUrl", Text), key("forceLoginGatewayUrl", Text).lenient().only(Managed),
    key("gcpAuthRefresh", Text), key("language", Text), key("minimumVersion", Text),
    key("model", Text), key("otelHeadersHelper", Text), key("outputStyle", Text),
    key("plansDirectory", Text), key("pluginTrustMessage", Text).only(Managed),
    key("processWrapper", Text).only(User).since(210), key("proxyAuthHelper", Text),
    key("prUrlTemplate", Text), key("requiredMaximumVersion", Text).only(Managed),
    key("requiredMinimumVersion", Text).only(Managed), key("theme", Text).lenient(),
    key("timeFormat", Text), key("timeZone", Text),

    key("allowedHttpHookUrls", STRINGS), key("allowedProviders", STRINGS).lenient(),
    key("appendPlugins", STRINGS).lenient(), key("availableModels", STRINGS),
    key("claudeMdExcludes", STRINGS), key("companyAnnouncements", STRINGS),
    key("deniedModels", STRINGS), key("disabledMcpjsonServers", STRINGS),
    key("enabledMcpjsonServers", STRINGS), key("fallbackModel", STRINGS),
    key("gatewayInternalNetworks", STRINGS).lenient(), key("httpHookAllowedEnvVars", STRINGS),
    key("pluginSuggestionMarketplaces", STRINGS).only(Managed),
    key("prependPlugins", STRINGS).lenient(),

    key("additionalMarketplaces", Any), key("allowedChannelPlugins", Any).only(Managed),
    key("allowedMarketplaces", Any).only(Managed), key("attributionProjectPolicy", Any),
    key("blockedMarketplaces", Any).only(Managed), key("breakReminder", Any),
    key("browserExternalPageTools", Any).only(Managed),
    key("disableBrowserExternalNavigation", Any).only(Managed),
    key("disableMobileSimulatorTools", Any).only(Managed),
    key("footerLinksRegexes", Any).only(User).since(176), key("forceLoginOrgUUID", Any),
    key("hooks", Any), key("inferenceIdpOidc", Any), key("managedMcpServers", Any).only(Managed),
    key("modelPicker", Any), key("modelPricing", Any), key("modelSettings", Any),
    key("pluginRedirects", Any), key("policyHelper", Any).only(Managed),
    key("policyHelpers", Any).only(Managed), key("quietHours", Any), key("remote", Any),
    key("remoteControl", Any), key("remoteTools", Any),
    key("spellcheck", Any).only(User).since(235), key("spinnerTipsOverride", Any),
    key("sshConfigs", Any).only(User), key("sshHostAllowlist", Any).only(Managed),
    key("sshHostCommands", Any), key("strictKnownMarketplaces", Any).only(Managed),
    key("strictPluginOnlyCustomization", Any).only(Managed),
    key("vimInsertModeRemaps", Any).only(User).since(208),
];

/// The key at the end of this path of keys.
pub fn find(path: &[&str]) -> Option<&'static Key> {
    let (last, parents) = path.split_last()?;
    let named = |keys: &'static [Key], name: &str| keys.iter().find(|key| key.name == name);
    named(
        parents
            .iter()
            .try_fold(KEYS, |keys, name| Some(named(keys, name)?.shape.keys()))?,
        last,
    )
}
