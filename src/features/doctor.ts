import type { Operation } from "../change/operation.ts";
import { globalCopies } from "./amplihack/checks/global_copies.ts";
import { hooksInstalled } from "./amplihack/checks/hooks_installed.ts";
import { keepsComingBack } from "./amplihack/checks/keeps_coming_back.ts";
import { backslashPath } from "./doctor/checks/backslash_path.ts";
import { badShebang } from "./doctor/checks/bad_shebang.ts";
import { damagedState } from "./doctor/checks/damaged_state.ts";
import { deadIf } from "./doctor/checks/dead_if.ts";
import { deadMatcherCheck } from "./doctor/checks/dead_matcher.ts";
import { hugeTimeout } from "./doctor/checks/huge_timeout.ts";
import { ignoredField } from "./doctor/checks/ignored_field.ts";
import { ignoredFrontmatter } from "./doctor/checks/ignored_frontmatter.ts";
import { invalidFrontmatter } from "./doctor/checks/invalid_frontmatter.ts";
import { invalidJson } from "./doctor/checks/invalid_json.ts";
import { invalidSetting } from "./doctor/checks/invalid_setting.ts";
import { malformedHook } from "./doctor/checks/malformed_hook.ts";
import { missingScript } from "./doctor/checks/missing_script.ts";
import { notExecutable } from "./doctor/checks/not_executable.ts";
import { notLoaded } from "./doctor/checks/not_loaded.ts";
import { parkedHooks } from "./doctor/checks/parked_hooks.ts";
import { programNotFound } from "./doctor/checks/program_not_found.ts";
import { relativePath } from "./doctor/checks/relative_path.ts";
import { repeatedKey } from "./doctor/checks/repeated_key.ts";
import { runsTwice } from "./doctor/checks/runs_twice.ts";
import { subfolderStart } from "./doctor/checks/subfolder_start.ts";
import { switchInForce } from "./doctor/checks/switch_in_force.ts";
import { unknownEvent } from "./doctor/checks/unknown_event.ts";
import { unquotedVariable } from "./doctor/checks/unquoted_variable.ts";
import { unreadableFile } from "./doctor/checks/unreadable_file.ts";
import { unsetVariable } from "./doctor/checks/unset_variable.ts";
import { type DiagnoseRequest, diagnoseWith, type DoctorReport } from "./doctor/diagnose.ts";
import { type ExplainReport, type ExplainRequest, explainWith } from "./doctor/explain.ts";
import { ownHook } from "./install/checks/own_hook.ts";
import { pluginDrift } from "./switches/checks/plugin_drift.ts";
import type { Check } from "./check.ts";

/** Every check, in the order of the report. */
export const CHECKS: readonly Check[] = [
  hooksInstalled,
  ownHook,
  globalCopies,
  keepsComingBack,
  damagedState,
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

export const diagnose: Operation<DiagnoseRequest, DoctorReport> = diagnoseWith(CHECKS);

export const explain: Operation<ExplainRequest, ExplainReport> = explainWith(CHECKS);
