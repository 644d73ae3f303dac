import { write } from "../host/terminal.ts";
import { EXIT } from "./common.ts";

export type Shell = "bash" | "zsh" | "fish";

/** Each script asks `hookwarden __complete WORDS…`, which prints a value and any hint per line. */
const SCRIPTS: Readonly<Record<Shell, string>> = {
  bash: `_hookwarden() {
  local value hint
  COMPREPLY=()
  while IFS=$'\\t' read -r value hint; do
    COMPREPLY+=("$value")
  done < <(hookwarden __complete "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _hookwarden hookwarden
`,
  zsh: `#compdef hookwarden
_hookwarden() {
  local -a proposals
  proposals=(\${(f)"$(hookwarden __complete "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  proposals=("\${(@)proposals/$'\\t'/:}")
  _describe hookwarden proposals || _files
}
if [[ $funcstack[1] == _hookwarden ]]; then _hookwarden "$@"; else compdef _hookwarden hookwarden; fi
`,
  fish: `function __hookwarden_complete
  set -l words (commandline -opc)
  set -l current (commandline -ct)
  set -e words[1]
  set -l proposals (hookwarden __complete $words "$current" 2>/dev/null)
  if set -q proposals[1]
    printf '%s\\n' $proposals
  else
    __fish_complete_path "$current"
  end
end
complete -c hookwarden -f -a '(__hookwarden_complete)'
`,
};

export function run(_flags: unknown, shell: Shell): number {
  write("stdout", SCRIPTS[shell]);
  return EXIT.fine;
}
