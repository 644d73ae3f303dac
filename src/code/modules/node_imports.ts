import { isMissing, realOrGiven } from "../../host/files.ts";
import { absolute, isAbsolute, parent } from "../../host/paths.ts";
import { mapChoice } from "../evaluator/choices.ts";
import { topicsOf } from "../evaluator/flow.ts";
import { memberNamed } from "../evaluator/members.ts";
import type { Run } from "../evaluator/run.ts";
import { fromOrigin, library, plain, textOf, UNKNOWN, type Value } from "../evaluator/values.ts";
import { type Code, isKnown } from "../facts.ts";
import type { Functions } from "../library/library.ts";
import { EXPORTS } from "../syntax/tree.ts";
import { loadOnce, loadUnknown, noteMissing, runModule } from "./load.ts";
import { builtInName, findFile, isEsModule, lacksPackage, packageOf } from "./node.ts";

const COMMON_JS = /^(require|module|exports|__dirname|__filename)$/;

/** Bun and tsx give every file the names of CommonJS. Node gives them to no ES module. */
function lacksCommonJs({ start: { host, interpreter } }: Run, { file }: Code): boolean {
  return !!interpreter && !!file && isEsModule(host, realOrGiven(host, file));
}

/** Notes a name that nothing declares, if Node would have declared it in CommonJS. */
export function noteUndeclared(run: Run, name: string, at: number): void {
  if (run.isPython || !COMMON_JS.test(name) || !lacksCommonJs(run, run.scope.code)) return;
  const isTested = run.flow.guards.some(({ topics, isEnclosing }) =>
    isEnclosing && topics.length === 0
  );
  if (!isTested) run.facts.flaws.push({ ...run.spot(at), kind: "commonjs" });
}

function runNodeModule(run: Run, code: Code, publish: (module: Value) => void): void {
  const { host, code: main } = run.start;
  const exports = run.object({});
  const module = run.object({ exports });
  if (code === main) run.runtime.set("require.main", module);
  publish(exports);
  runModule(run, code, () => {
    const file = code.file
      ? plain(code === main ? code.file : realOrGiven(host, code.file))
      : UNKNOWN;
    const folder = code.file ? plain(parent(realOrGiven(host, code.file))) : UNKNOWN;
    const url = code.file ? plain(`file://${textOf(file)}`) : UNKNOWN;
    const place = { url, filename: file, path: file, dirname: folder, dir: folder };
    run.declare("import.meta", run.object({ ...place, main: plain(code === main) }, true));
    run.declare(EXPORTS, exports);
    if (lacksCommonJs(run, code)) return;
    const names = { module, exports, __filename: file, __dirname: folder };
    for (const [name, value] of Object.entries(names)) run.declare(name, value);
  });
  publish(memberNamed(run, module, "exports", 0));
}

export function runNodeMain(run: Run): void {
  runNodeModule(run, run.start.code, () => {});
}

function importFile(
  run: Run,
  path: string,
  specifier: string,
  isRequired: boolean,
  at: number,
): Value {
  const { host } = run.start;
  const file = findFile(host, path);
  // In an `import`, Node tries no ending.
  const mustBeExact = !isRequired && !!run.start.interpreter &&
    /\.[cm]?js$/.test(run.scope.code.file ?? "");
  if ((!file || mustBeExact) && isMissing(host, path)) {
    noteMissing(run, "missing-file", specifier, at);
  }
  if (/\.(json|node)$/.test(file ?? path)) return fromOrigin("machine");
  // A module that is only tried for is not there to decide anything.
  const isOptional = run.attempts.length > 0 || topicsOf(run.flow.guards).includes("failure");
  if (!file) return isOptional ? UNKNOWN : loadUnknown(run, "unread", at);
  return loadOnce(run, file, at, (code, publish) => runNodeModule(run, code, publish));
}

export function importNode(run: Run, given: string, isRequired: boolean, at: number): Value {
  const { host, interpreter, variables } = run.start;
  const specifier = given.replace(/^file:\/\//, "");
  if (!isKnown(specifier)) {
    return specifier.endsWith(".json") ? fromOrigin("machine") : loadUnknown(run, "chosen", at);
  }
  const own = builtInName(specifier);
  if (own) return library(own);
  const { file } = run.scope.code;
  const folder = file ? parent(realOrGiven(host, file)) : run.folder;
  run.facts.usesFolder ||= !file;
  if (specifier.startsWith(".") || isAbsolute(host.platform, specifier)) {
    run.facts.knowsItsPlace = true;
    if (!folder) return loadUnknown(run, "chosen", at);
    return importFile(
      run,
      absolute(host.platform, folder, specifier.replace(/\?.*/, "")),
      specifier,
      isRequired,
      at,
    );
  }
  const [name, home] = [packageOf(specifier), variables.get("HOME")];
  const isMoved = ["NODE_PATH", "NODE_OPTIONS"].some((one) =>
    variables.has(one) || run.facts.assigned.has(one)
  );
  if (
    interpreter && folder && home && !isMoved && lacksPackage(host, interpreter, home, folder, name)
  ) {
    noteMissing(run, "missing-module", name, at);
  }
  return { kind: "library", name: specifier, isPackage: true };
}

export const NODE_LOADING: Functions = {
  "require": (run, { args: [specifier = UNKNOWN], at }) =>
    mapChoice(specifier, (one) => importNode(run, textOf(one), true, at)),
  // It may start from another folder, which only a missing file would show.
  "module.createRequire": (run, { args: [from] }) =>
    textOf(from).endsWith(run.scope.code.file ?? "\0")
      ? library("require")
      : { ...library("package"), isPackage: true },
};
