import { realOrGiven } from "../../host/files.ts";
import { absolute, ancestors, parent, splitPathList } from "../../host/paths.ts";
import { mapChoice, narrowed } from "../evaluator/choices.ts";
import { itemsOf, keyName, memberNamed } from "../evaluator/members.ts";
import type { Run } from "../evaluator/run.ts";
import {
  alternativesOf,
  library,
  NOTHING,
  plain,
  type Scope,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "../evaluator/values.ts";
import type { Code } from "../facts.ts";
import type { Functions } from "../library/library.ts";
import { loadOnce, loadUnknown, mayLackModule, noteMissing, runModule } from "./load.ts";
import { findModule, type FoundModule, isStandardModule, lacksPackage } from "./python.ts";

function declareNames(run: Run, { file }: Code, name: string): void {
  run.declare("__name__", plain(name));
  if (file) run.declare("__file__", plain(file));
}

export function runPythonMain(run: Run): void {
  const { host, code, module, variables, folder } = run.start;
  const own = code.file && !module ? parent(realOrGiven(host, code.file)) : folder;
  const folders = [own, ...splitPathList(host.platform, variables.get("PYTHONPATH") ?? "")];
  run.runtime.set("sys.path", run.list(folders.map((one) => one ? plain(one) : UNKNOWN)));
  runModule(run, code, () => declareNames(run, code, "__main__"));
}

/** The folders of `sys.path` that are known, and whether that is all of those that the code adds. */
function searchPath(run: Run): { folders: string[]; isWhole: boolean } {
  const { host, code: { file } } = run.start;
  const { items } = itemsOf(run, run.runtime.get("sys.path") ?? UNKNOWN);
  const names = items.flatMap(alternativesOf).map(({ value }) => keyName(value));
  const folders = names.flatMap((one) =>
    one === undefined ? [] : absolute(host.platform, run.folder ?? "/", one)
  );
  run.facts.usesFolder ||= !file ||
    names.some((one) => one !== undefined && !folders.includes(one));
  const isWhole = !names.includes(undefined);
  // Code that works out a folder at run time mostly looks for one above itself.
  return { folders: [...folders, ...!isWhole && file ? ancestors(parent(file)) : []], isWhole };
}

function load(run: Run, { file, folder }: FoundModule, name: string, at: number): Value {
  const moduleIn = (scope: Scope): Value => ({ kind: "module", scope, name, folder });
  if (!file) {
    return folder ? moduleIn({ variables: new Map(), code: run.scope.code }) : UNKNOWN;
  }
  return loadOnce(run, file, at, (code, publish) =>
    runModule(run, code, (scope) => {
      publish(moduleIn(scope));
      declareNames(run, code, name);
    }));
}

export function moduleMember(
  run: Run,
  module: ValueOf<"module">,
  name: string,
  at: number,
): Value | undefined {
  const own = module.scope.variables.get(name)?.value;
  if (own) return narrowed(own);
  const found = module.folder && findModule(run.start.host, [module.folder], name);
  return found ? load(run, found, `${module.name}.${name}`, at) : undefined;
}

function importPackage(run: Run, name: string, isSearchedWhole: boolean, at: number): Value {
  const [top = name] = name.split(".");
  mayLackModule(run);
  if (isSearchedWhole && lacksPackage(run.start, top)) noteMissing(run, "missing-module", top, at);
  return { kind: "library", name, isPackage: !top.startsWith("_") };
}

function moduleNamed(run: Run, name: string, at: number): Value {
  const { host } = run.start;
  const dots = name.search(/[^.]|$/);
  const parts = name.slice(dots).split(".").filter(Boolean);
  if (dots === 0 && isStandardModule(parts[0] ?? "")) {
    // Some of them are only there on some systems or versions.
    mayLackModule(run);
    return library(name);
  }
  const above = ancestors(parent(run.scope.code.file ?? "/")).slice(dots - 1, dots);
  const { folders, isWhole } = dots > 0 ? { folders: above, isWhole: false } : searchPath(run);
  let [within, module] = [folders, load(run, { folder: above[0] }, name, at)];
  for (const [index, part] of parts.entries()) {
    const found = findModule(host, within, part);
    if (!found && dots > 0) return loadUnknown(run, "unread", at);
    if (!found) return importPackage(run, name, isWhole, at);
    module = load(run, found, parts.slice(0, index + 1).join("."), at);
    within = found.folder ? [found.folder] : [];
  }
  return module;
}

export function importPython(
  run: Run,
  name: string,
  member: string | undefined,
  at: number,
): Value {
  const module = moduleNamed(run, name, at);
  if (member !== "*") return member ? memberNamed(run, module, member, at) : module;
  for (const [key, { value }] of module.kind === "module" ? [...module.scope.variables] : []) {
    if (value && !key.startsWith("_")) run.declare(key, value);
  }
  return NOTHING;
}

export const PYTHON_LOADING: Functions = {
  "importlib.import_module __import__": (run, { args: [name = UNKNOWN], at }) =>
    mapChoice(name, (one) => {
      const known = keyName(one);
      return known ? importPython(run, known, undefined, at) : loadUnknown(run, "chosen", at);
    }),
  "importlib.util.spec_from_file_location": (run, { args: [, file = UNKNOWN] }) =>
    run.box({ members: new Map([["origin", file]]) }),
  "importlib.util.module_from_spec": (run, { args: [spec], at }) => {
    const file = spec?.kind === "box" && keyName(spec.contents.value?.members.get("origin"));
    return file ? load(run, { file }, "module", at) : loadUnknown(run, "chosen", at);
  },
  "site.addsitedir": (run) => {
    const list = run.runtime.get("sys.path");
    if (list?.kind === "box") run.update(list, ({ items }) => ({ items: [...items, UNKNOWN] }));
    return NOTHING;
  },
};
