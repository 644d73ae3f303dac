import type { About } from "../../check.ts";
import { wrongPath } from "../../../client/protocol/input_paths.ts";
import type { FieldRead } from "../../../code/facts.ts";
import { conductOfHook } from "../../../inventory/conducts.ts";
import type { Hook } from "../../../inventory/model.ts";
import type { Examination } from "../../check.ts";
import { conductCheck, mayBeForOthers, readsField, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "wrong-input-field",
  group: "misbehaves",
  severities: ["warning"],
  finds:
    "A read of a field that the hook's input never has, such as `.command` for `.tool_input.command`",
  spares: "code that also reads the right field, and scripts that serve several events",
};

/** Keeps the work linear when there are thousands of hooks. */
const MAX_COMPARISONS = 256;

/** Whether another hook runs the same script with an input that has the field. */
function servesOthers(
  { code, paths: [path = []] }: FieldRead,
  hook: Hook,
  { hooks, inventory }: Examination,
) {
  return hooks.length > MAX_COMPARISONS
    ? !!code.file
    : hooks.some((other) =>
      other !== hook && code.file && conductOfHook(inventory, other)?.codes.includes(code) &&
      !wrongPath(other.event, other.matcher, path)
    );
}

export const wrongInputField = conductCheck(ABOUT, (conduct, hook, examination) => {
  const faultsOf = ({ paths }: FieldRead) =>
    paths.map((path) => wrongPath(hook.event, hook.matcher, path));
  for (const spot of conduct.fields) {
    if (spot.isGuess) continue;
    const [fault, ...others] = faultsOf(spot);
    if (!fault || !others.every(Boolean) || mayBeForOthers(spot)) continue;
    const { meant } = fault;
    const isRight = (read: FieldRead) =>
      read.paths.some((path) =>
        meant
          ? meant.every((name, index) => (path[index] ?? name) === name)
          : /^(tool_|prompt)/.test(path[0] ?? "") && !faultsOf(read).every(Boolean)
      );
    if (conduct.fields.some(isRight) || servesOthers(spot, hook, examination)) continue;
    if (!meant && readsField(conduct, "hook_event_name")) continue;
    return {
      severity: "warning",
      message: `${
        subjectAt(spot)
      } reads a field that this hook's input never has, so it is always empty.`,
      remedy: meant
        ? `Read \`.${meant.join(".")}\`.`
        : `\`hookwarden try ${hook.id} --dry-run\` shows the input.`,
      detail: `.${spot.paths[0]?.join(".")}`,
      spot,
    };
  }
  return undefined;
});
