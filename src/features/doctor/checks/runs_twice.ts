import { once } from "../../../host/cached.ts";
import { realOrGiven } from "../../../host/files.ts";
import { fingerprint } from "../../../text/hash.ts";
import { actionKey, copyKey } from "../../../client/handlers.ts";
import { shellFault, shellsOf } from "../../../client/hook_shell.ts";
import { INLINE } from "../../../client/plugin_rules.ts";
import type { Conduct } from "../../../shell/conduct/model.ts";
import type { Word } from "../../../shell/model.ts";
import { fileOf } from "../../../shell/targets.ts";
import { conductOfHook } from "../../../inventory/conducts.ts";
import { fireTogether } from "../../../inventory/doubles.ts";
import type { Inventory } from "../../../inventory/inventory.ts";
import { poolOf } from "../../../inventory/merge.ts";
import { type Hook, isLive } from "../../../inventory/model.ts";
import { canDisable, pluginOf } from "../../../inventory/switchable.ts";
import { type About, type Check, type Examination, fieldPlace } from "../../check.ts";

const ABOUT: About = {
  id: "runs-twice",
  group: "misbehaves",
  severities: ["warning"],
  finds:
    "One program and its arguments in two spellings, in byte-identical scripts, or in two sources that the " +
    "client does not merge",
  spares: "identical copies that the client merges, or one `${CLAUDE_PLUGIN_ROOT}` command " +
    "in two plugins",
};

/** Keeps the work linear when thousands of hooks share one command. */
const MAX_COMPARISONS = 64;

function doesWork({ invocations, files, routes }: Conduct): boolean {
  return invocations.length > 1 || files.length > 0 ||
    routes.some(({ prints, isOpaque, status }) => prints.length > 0 || isOpaque || status !== 0);
}

/** Equal for one file under two names, and for copies of a script that does the same anywhere. */
function identityOfFile(conduct: Conduct, file: string): string {
  const { codes, knowsItsPlace, context: { host } } = conduct;
  const script = !knowsItsPlace && doesWork(conduct) && codes.find((code) => code.file);
  return script
    ? once(host, `identity ${script.file}`, () => fingerprint(script.text))
    : realOrGiven(host, file);
}

/** What an interpreter is given ahead of its script, such as a module to load or a file of variables. */
function optionValues(words: readonly Word[], script: Word | undefined): Word[] {
  return words.slice(0, script ? words.indexOf(script) : 0).filter(({ text }, index) =>
    text.startsWith("-") ? text.includes("=") : words[index - 1]?.text.startsWith("-")
  );
}

/** Equal for hooks that start the same program with the same arguments, however that is spelled. */
function programOf({ event, handler, set }: Hook, conduct: Conduct | undefined): string {
  // What a plugin's own variables stand for differs from one plugin to the next.
  const literal = (text: string) => /CLAUDE_PLUGIN|user_config/.test(text) ? set.root + text : text;
  if (!conduct?.isSimple) return event + literal(actionKey(handler));
  const spell = ({ value, text }: Word) => value ?? literal(text);
  const { invocations: [start], calls: [words = []] } = conduct;
  const target = start?.targets.at(-1);
  if (!start || !target || start.wrappers.length > 0 || start.inline || start.module) {
    return event + JSON.stringify(words.map(spell));
  }
  const file = fileOf(target);
  const program = file ? identityOfFile(conduct, file) : spell(target.word);
  const options = optionValues(words, start.script);
  return event + JSON.stringify([options.map(spell), program, ...start.args.map(spell)]);
}

/** A finding goes to the later of two hooks, so those after the last subject cannot bring one. */
function subjectsAndEarlier({ hooks, subjects }: Examination): Hook[] {
  const lastOnEvent = new Map(subjects.map((hook) => [hook.event, hook]));
  return hooks.filter((hook) => {
    const last = lastOnEvent.get(hook.event);
    if (last === hook) lastOnEvent.delete(hook.event);
    return last;
  });
}

function remedyFor(inventory: Inventory, hook: Hook, twin: Hook): string {
  // `disable` takes no --plugin-dir, so it cannot find the hooks that come by that flag.
  const spare = [hook, twin].find((one) =>
    canDisable(inventory, one) && pluginOf(inventory, one)?.marketplace !== INLINE
  );
  // `disable` fails when it leaves a copy of the same text running.
  const offer = spare && copyKey(hook.handler) !== copyKey(twin.handler) &&
    `\`hookwarden disable ${spare.id}\``;
  if ([hook, twin].every(({ set }) => set.plugin?.isCached)) {
    return offer
      ? `Turn one off with ${offer}.`
      : "Turn one of the plugins off in the client's /plugin menu.";
  }
  return offer ? `Delete one of them, or turn one off with ${offer}.` : "Delete one of them.";
}

export const runsTwice: Check = {
  ...ABOUT,
  run(examination) {
    const { inventory } = examination;
    const shells = shellsOf(inventory);
    const started = subjectsAndEarlier(examination).filter((hook) =>
      isLive(hook) && !shellFault(hook.handler, shells)
    );
    const alike = Map.groupBy(started, (hook) => programOf(hook, conductOfHook(inventory, hook)));
    return [...alike.values()].flatMap((group) =>
      group.flatMap((hook, index) => {
        const twin = group.slice(Math.max(0, index - MAX_COMPARISONS), index)
          .find((earlier) => fireTogether(earlier, hook));
        if (!twin) return [];
        const why = poolOf(twin) === poolOf(hook)
          ? "The client merges only identical text"
          : "The client does not merge hooks across these sources";
        return {
          severity: "warning",
          message:
            `It does the same as the ${twin.set.scope} hook ${twin.id}. ${why}, so both run.`,
          remedy: remedyFor(inventory, hook, twin),
          isForUser: true,
          at: fieldPlace(hook, "command"),
          hook,
        };
      })
    );
  },
};
