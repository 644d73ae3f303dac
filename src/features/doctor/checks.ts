import type { Check } from "./check.ts";
import { backslashPath } from "./checks/backslash_path.ts";
import { badShebang } from "./checks/bad_shebang.ts";
import { deadIf } from "./checks/dead_if.ts";
import { deadMatcherCheck } from "./checks/dead_matcher.ts";
import { globalCopies } from "./checks/global_copies.ts";
import { hooksInstalled } from "./checks/hooks_installed.ts";
import { hugeTimeout } from "./checks/huge_timeout.ts";
import { ignoredField } from "./checks/ignored_field.ts";
import { ignoredFrontmatter } from "./checks/ignored_frontmatter.ts";
import { invalidFrontmatter } from "./checks/invalid_frontmatter.ts";
import { invalidJson } from "./checks/invalid_json.ts";
import { invalidSetting } from "./checks/invalid_setting.ts";
import { keepsComingBack } from "./checks/keeps_coming_back.ts";
import { malformedHook } from "./checks/malformed_hook.ts";
import { missingScript } from "./checks/missing_script.ts";
import { notExecutable } from "./checks/not_executable.ts";
import { notLoaded } from "./checks/not_loaded.ts";
import { ownHook } from "./checks/own_hook.ts";
import { parkedHooks } from "./checks/parked_hooks.ts";
import { pluginDrift } from "./checks/plugin_drift.ts";
import { programNotFound } from "./checks/program_not_found.ts";
import { relativePath } from "./checks/relative_path.ts";
import { repeatedKey } from "./checks/repeated_key.ts";
import { runsTwice } from "./checks/runs_twice.ts";
import { subfolderStart } from "./checks/subfolder_start.ts";
import { switchInForce } from "./checks/switch_in_force.ts";
import { unknownEvent } from "./checks/unknown_event.ts";
import { unquotedVariable } from "./checks/unquoted_variable.ts";
import { unreadableFile } from "./checks/unreadable_file.ts";
import { unsetVariable } from "./checks/unset_variable.ts";

/** Every check, in the order of the report. */
export const CHECKS: readonly Check[] = [
  hooksInstalled,
  ownHook,
  globalCopies,
  keepsComingBack,
  unreadableFile,
  invalidJson,
  invalidSetting,
  invalidFrontmatter,
  malformedHook,
  unknownEvent,
  parkedHooks,
  repeatedKey,
  deadMatcherCheck,
  deadIf,
  switchInForce,
  subfolderStart,
  ignoredFrontmatter,
  notLoaded,
  missingScript,
  programNotFound,
  notExecutable,
  badShebang,
  relativePath,
  unquotedVariable,
  backslashPath,
  unsetVariable,
  runsTwice,
  hugeTimeout,
  ignoredField,
  pluginDrift,
];
