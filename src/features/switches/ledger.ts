import { fingerprint } from "../../text/hash.ts";
import { canonical } from "../../text/json.ts";
import type { Session } from "../../client/session.ts";
import type { Hook } from "../../inventory/model.ts";
import { recordsFileOf, type Version } from "../../inventory/plugins/versions.ts";
import type { Traits } from "../../inventory/succession.ts";
import { lineupOf, skillOf, sourcesOf } from "../../state/following.ts";
import { readStore } from "../../state/store.ts";
import { LINEUPS, type PluginSwitch, SWITCHES } from "../../state/switches.ts";
import { type Change, remember } from "../../change/change.ts";

/** The stored switches as a plan would leave them. */
export class Ledger {
  readonly #session: Session;
  readonly #switches: Map<string, PluginSwitch>;
  readonly #changes = new Map<string, Change>();
  readonly #lineups = new Map<string, Traits[]>();
  readonly #lineupKeys = new Map<Version, Map<string | undefined, string>>();

  constructor(session: Session) {
    this.#session = session;
    this.#switches = new Map(readStore(session, SWITCHES));
  }

  /** The switch on a hook of this version, or without one, on the whole plugin. */
  entryFor(version: Version, hook?: Hook, isOn?: boolean): PluginSwitch {
    const { plugin, settings } = version;
    return {
      plugin: plugin.id,
      ...hook && { hook: hook.id, skill: skillOf(hook), lineup: this.#lineupKey(version, hook) },
      ...isOn && { isOn },
      roots: [plugin.root],
      recordsFile: recordsFileOf(settings),
      folder: plugin.isCached ? undefined : settings.session.cwd,
    };
  }

  #lineupKey(version: Version, hook: Hook): string | undefined {
    const keys = this.#lineupKeys.get(version) ?? new Map(
      [...sourcesOf(version)].map(([skill, hooks]) => {
        const lineup = lineupOf(hooks);
        const key = fingerprint(canonical(lineup));
        this.#lineups.set(key, lineup);
        return [skill, key];
      }),
    );
    this.#lineupKeys.set(version, keys);
    return keys.get(skillOf(hook));
  }

  add(entry: PluginSwitch): void {
    let key = entry.hook ?? entry.plugin;
    while (this.#switches.has(key)) key += "+";
    this.set(key, entry);
  }

  /**
   * `setsMarks` says that the plan marks hooks for this switch. Undoing that must drop the switch,
   * or the next session would mark them again.
   */
  set(key: string, entry: PluginSwitch, setsMarks = false): void {
    this.#switches.set(key, entry);
    const stored = readStore(this.#session, SWITCHES).get(key);
    if (!setsMarks && stored && canonical(stored) === canonical(entry)) this.#changes.delete(key);
    else this.#changes.set(key, remember(SWITCHES, key, entry, setsMarks ? null : undefined));
  }

  drop(key: string): void {
    this.#switches.delete(key);
    this.#changes.set(key, remember(SWITCHES, key, null));
  }

  /** The changes to the switches, with the lineups that they now need and no others. */
  changes(): Change[] {
    if (this.#changes.size === 0) return [];
    const needed = new Set([...this.#switches.values()].map(({ lineup }) => lineup));
    const stored = readStore(this.#session, LINEUPS);
    return [
      // Undoing this leaves them, since a later switch may have come to rely on one.
      ...[...this.#lineups].filter(([key]) => needed.has(key) && !stored.has(key))
        .map(([key, lineup]) => remember(LINEUPS, key, lineup, lineup)),
      ...this.#changes.values(),
      ...[...stored.keys()].filter((key) => !needed.has(key))
        .map((key) => remember(LINEUPS, key, null)),
    ];
  }
}
