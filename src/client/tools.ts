/** Built-in tools, past and present. The set is open: it only serves to recognise misspellings. */
export const KNOWN_TOOLS: readonly string[] = (
  "Agent AskUserQuestion Bash BashOutput CronCreate CronDelete CronList Edit EnterPlanMode " +
  "EnterWorktree ExitPlanMode ExitWorktree Glob Grep KillShell ListAgents LS LSP Monitor " +
  "MultiEdit NotebookEdit NotebookRead PowerShell Read ScheduleWakeup SendMessage Skill " +
  "SlashCommand Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite " +
  "ToolSearch WebFetch WebSearch Workflow Write Artifact ListMcpResourcesTool OfferChromeSetup " +
  "Projects ProposeGoal propose_skills PushNotification ReadMcpResourceDirTool " +
  "ReadMcpResourceTool ReadNotifications RefreshMcpTools RemoteTrigger ReportFindings " +
  "ShowOnboardingRolePicker"
).split(" ");

/** Every name under which the client tests a tool. */
export function namesOfTool(tool: string): readonly string[] {
  return tool === "Agent" || tool === "Task" ? ["Agent", "Task"] : [tool];
}

const BY_LOWER_CASE = new Map(KNOWN_TOOLS.map((tool) => [tool.toLowerCase(), tool]));

/** The built-in tool that `name` spells with the wrong case, if any. */
export function miscasedTool(name: string): string | undefined {
  const tool = BY_LOWER_CASE.get(name.toLowerCase());
  return tool === name ? undefined : tool;
}
