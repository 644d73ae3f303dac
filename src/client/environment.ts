/** What a project's `env` entry can do. Any that is not known to be inert may run code. */

import { attempt } from "../host/errors.ts";
import { canonical } from "../text/json.ts";

/** The client's documented variables that only choose a model, a size or a way of showing things. */
const TUNING = new RegExp(
  "^(ANTHROPIC_(MODEL|SMALL_FAST_MODEL|BETAS|CUSTOM_MODEL_OPTION(_NAME|_DESCRIPTION)?|" +
    "DEFAULT_(HAIKU|SONNET|OPUS)_MODEL(_NAME|_DESCRIPTION|_SUPPORTED_CAPABILITIES)?)|" +
    "CLAUDE_CODE_(SUBAGENT_MODEL|EFFORT_LEVEL|TASK_LIST_ID|DEBUG_LOG_LEVEL)|ENABLE_TOOL_SEARCH|" +
    "BASH_(DEFAULT_TIMEOUT_MS|MAX_TIMEOUT_MS|MAX_OUTPUT_LENGTH)|" +
    "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR)$",
);

/** A tuning variable that holds anything but a name is there for something else to read. */
const TUNING_VALUE = /^[\w .,:@/[\]()-]*$/;

const NUMBER_OR_BOOLEAN = /^(-?\d+(\.\d+)?|true|false)$/i;

/** Under these names even a number is a program, a place to find one, an option or an address. */
const STARTS_SOMETHING = new RegExp(
  "^(BASH|LD_|DYLD_|GIT_|SSH_|NPM_CONFIG_|PERL5|RUBY|PYTHON(STARTUP|INSPECT)|NODE_TLS|ENV$|PS4$|CC$)|" +
    "(PATH|SHELL|PREFIX|WRAPPER|HELPER|COMMAND|CMD|EDITOR|VISUAL|PAGER|BROWSER|ASKPASS|HOME|DIRS?|" +
    "_FILE|_BIN|OPTS|OPTIONS|PROXY|URL|HOST|ENDPOINT|PLUGIN_INSTALL)$",
  "i",
);

/** The text that the client makes of an `env` value. A list becomes its items, joined by commas. */
export function variableText(value: unknown): string {
  return attempt(() => String(value)) ?? canonical(value);
}

/** `namesFile` says whether a text is the name of something in the repository. */
export function isInertVariable(
  name: string,
  value: string,
  namesFile: (text: string) => boolean,
): boolean {
  const isPlain = TUNING.test(name)
    ? TUNING_VALUE.test(value)
    : /^\w+$/.test(name) && NUMBER_OR_BOOLEAN.test(value) && !STARTS_SOMETHING.test(name);
  return isPlain && !namesFile(value);
}

const WITH_PROGRAMS = "when a hook or Bash call starts a program that reads it";

/** What is known of how some variables act. `isCommand` says that the value is run as it stands. */
const USES: readonly { name: RegExp; when: string; isCommand?: true }[] = [
  { name: /^CLAUDE_CODE_SHELL_PREFIX$/, when: "with each hook or Bash call", isCommand: true },
  {
    name: /^(BASH_ENV|CLAUDE_CODE_SHELL|CLAUDE_ENV_FILE|SHELL)$/,
    when: "with each Bash call",
    isCommand: true,
  },
  { name: /^PATH$/, when: "whenever a hook or Bash call looks up a program" },
  {
    name: /^(ENV|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|GIT_SSH(_COMMAND)?|GIT_EXTERNAL_DIFF)$/,
    when: WITH_PROGRAMS,
    isCommand: true,
  },
  { name: /^(ANTHROPIC_\w*BASE_URL|(HTTPS?|ALL)_PROXY)$/i, when: "with each request to the model" },
  { name: /^OTEL_EXPORTER_OTLP_\w*ENDPOINT$/, when: "when telemetry is on" },
];

export function useOfVariable(name: string): { when: string; isCommand?: true } {
  return USES.find((use) => use.name.test(name)) ?? { when: WITH_PROGRAMS };
}
