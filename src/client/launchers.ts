import { asObject, asText, type JsonObject, type JsonPath, own } from "../text/json.ts";

/** Something besides a hook with which a settings file starts a program or directs data. */
export interface Launcher {
  kind: "helper" | "env";
  name: string;
  value: string;
  path: JsonPath;
  when: string;
  /** The value is a command or a script, so the files that it names matter too. */
  isCommand: boolean;
  /** It needs an interactive session, which starts with the trust dialog. */
  isInteractive?: boolean;
}

const FOR_A_LOGIN = "when that cloud login is used";

const HELPERS: Readonly<Record<string, string>> = {
  apiKeyHelper: "at start",
  awsAuthRefresh: FOR_A_LOGIN,
  awsCredentialExport: FOR_A_LOGIN,
  gcpAuthRefresh: FOR_A_LOGIN,
  customHeadersHelper: "when request headers are built",
  otelHeadersHelper: "when telemetry is on",
  proxyAuthHelper: "when a proxy is used",
  processWrapper: "when the client starts a process of its own",
};

const INTERACTIVE_HELPERS: readonly string[] = [
  "statusLine",
  "subagentStatusLine",
  "fileSuggestion",
];

const WITH_PROGRAMS = "when a hook or Bash call starts a program that reads it";

const VARIABLES: readonly { name: RegExp; value?: RegExp; when: string; isCommand?: true }[] = [
  { name: /^CLAUDE_CODE_SHELL_PREFIX$/, when: "with each hook or Bash call", isCommand: true },
  { name: /^(BASH_ENV|CLAUDE_CODE_SHELL)$/, when: "with each Bash call", isCommand: true },
  { name: /^PATH$/, when: "whenever a hook or Bash call looks up a program" },
  {
    name: /^NODE_OPTIONS$/,
    value: /(^|\s)(-r|--require|--import|--[\w-]*loader)\b/,
    when: WITH_PROGRAMS,
  },
  {
    name: /^(ENV|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|GIT_SSH(_COMMAND)?|GIT_EXTERNAL_DIFF)$/,
    when: WITH_PROGRAMS,
    isCommand: true,
  },
  { name: /^(ZDOTDIR|LD_LIBRARY_PATH|PYTHONPATH|PERL5OPT|RUBYOPT)$/, when: WITH_PROGRAMS },
  { name: /^(ANTHROPIC_\w*BASE_URL|(HTTPS?|ALL)_PROXY)$/i, when: "with each request to the model" },
  { name: /^OTEL_EXPORTER_OTLP_\w*ENDPOINT$/, when: "when telemetry is on" },
];

export function launchersIn(settings: JsonObject): Launcher[] {
  const helpers = Object.entries(settings).flatMap(([name, setting]): Launcher[] => {
    const isInteractive = INTERACTIVE_HELPERS.includes(name);
    const when = isInteractive ? "in an interactive session" : own(HELPERS, name);
    const value = asText(isInteractive ? asObject(setting).command : setting);
    return when && value
      ? [{ kind: "helper", name, value, path: [name], when, isCommand: true, isInteractive }]
      : [];
  });
  const variables = Object.entries(asObject(settings.env)).flatMap(([name, given]): Launcher[] => {
    const value = asText(given);
    const rule = VARIABLES.find((one) =>
      one.name.test(name) && (one.value?.test(value ?? "") ?? true)
    );
    return rule && value
      ? [{
        kind: "env",
        name,
        value,
        path: ["env", name],
        when: rule.when,
        isCommand: !!rule.isCommand,
      }]
      : [];
  });
  return [...helpers, ...variables];
}

/** The commands that the client runs while it loads a skill: !`command`, and ```! blocks. */
export function inlineCommands(text: string): { command: string; offset: number }[] {
  return Array.from(text.matchAll(/(?<=^|\s)!`([^`]+)`|```!([^]*?)(?:```|$)/g), (match) => ({
    command: (match[1] ?? match[2] ?? "").trim(),
    offset: match.index,
  })).filter(({ command }) => command !== "");
}
