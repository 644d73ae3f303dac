import { printable } from "../text/escape.ts";
import { EVENTS } from "../client/events.ts";
import { takeInventory } from "../inventory/inventory.ts";
import { SCOPES } from "../inventory/model.ts";
import { perform } from "../change/operation.ts";
import { CHECKS } from "../features/doctor.ts";
import { list } from "../features/list/list.ts";
import { machineFor } from "./common.ts";
import { shortSources } from "./hook_lines.ts";
import { labelsApart, textOf } from "./labels.ts";

const LABEL_WIDTH = 44;

/** What every shell takes as one word, and completes as one. */
const PLAIN_WORD = /^\w[\w.-]*$/;

/** The values that the shell's tab key offers. A hint may follow a value, after a tab. */
export const PROPOSALS = {
  events: () => [...EVENTS.keys()],
  checks: () => CHECKS.map(({ id }) => id),
  scopes: () => SCOPES,
  async plugins() {
    const { plugins } = await takeInventory((await machineFor({})).session);
    return [...new Set(plugins.map(({ id }) => printable(id)))];
  },
  /** Names come only once something is typed, or each hook would be offered twice. */
  async ids(typed: string) {
    const { hooks } = await perform(await machineFor({}), list, {});
    const short = shortSources(hooks.map(({ source }) => source));
    const sources = new Map(hooks.map((hook, index) => [hook, short[index]]));
    const labels = labelsApart(hooks, (hook) => ({ room: LABEL_WIDTH, beside: sources.get(hook) }));
    const lines = [...labels].map(([hook, label]) =>
      `${hook.id}\t${printable(`${hook.event} ${textOf(label)}, ${sources.get(hook)}`)}`
    );
    const names = [...Map.groupBy(hooks, ({ name }) => name)].flatMap(([name, alike]) =>
      typed && PLAIN_WORD.test(name) && new Set(alike.map(({ id }) => id)).size === 1 ? name : []
    );
    return [...new Set(lines), ...names];
  },
};
