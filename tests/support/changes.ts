import { existsSync, readFileSync, statSync } from "node:fs";
import { refTo, remember, removeHandlers, setFields } from "../../src/change/change.ts";
import { groupedEntries } from "../../src/change/entries.ts";
import { perform } from "../../src/change/operation.ts";
import { bytesOf, settingsToChange } from "../../src/change/stage.ts";
import { undo } from "../../src/features/undo/undo.ts";
import { NOTICES_GIVEN } from "../../src/state/notices.ts";

export const FIRST = "project/a.json";
export const SECOND = "project/b.json";
export const NEW = "project/new/c.json";
export const NOTES = "project/notes.txt";

export const hook = (command) => ({ type: "command", command });

/** Builders of changes to one file, as the machine sees it. */
export function changesTo({ session: { host } }, file) {
  const entries = () => groupedEntries(settingsToChange(host, file));
  const named = (name) => entries().filter(({ handler }) => handler.command === name);
  return {
    entries,
    set: (name, fields) => named(name).map((entry) => setFields(file, entry, fields)),
    setMatcher: (name, matcher) =>
      named(name).map((entry) => ({
        kind: "set",
        file,
        at: { ...refTo(entry), onGroup: true },
        from: { matcher: entry.group.matcher },
        to: { matcher },
      })),
    setTop: (fields) => {
      const old = settingsToChange(host, file);
      const from = Object.fromEntries(Object.keys(fields).map((key) => [key, old[key]]));
      return [{ kind: "set", file, at: { path: [] }, from, to: fields }];
    },
    rename: (from, to) => [{ kind: "rename", file, path: [], from, to }],
    add: (name, event = "Stop") => [{
      kind: "add",
      file,
      at: { map: ["hooks"], event, group: { hooks: [] }, handler: hook(name), index: [0, 0] },
    }],
    remove: (name) => removeHandlers(file, named(name)),
    replace: (from, to) => {
      const offset = new TextDecoder().decode(bytesOf(host, file)).indexOf(from);
      return offset < 0 ? [] : [{ kind: "text", file, offset, from, to }];
    },
    chmod: (from, to) => [{ kind: "mode", file, from, to }],
  };
}

/** Performs the changes that `build` gives, and resolves to their number in the journal. */
export function make(machine, root, build, journal = { command: "test" }) {
  const operation = (now) => ({
    changes: build((name) => changesTo(now, `${root}/${name}`)),
    journal,
    report: ({ change }) => change,
  });
  return perform(machine, operation, {});
}

export function takeBack(machine, change) {
  return perform(machine, undo, { change });
}

const SETTINGS = {
  model: "opus",
  hooks: { Stop: [{ matcher: "x", hooks: [{ ...hook("one"), timeout: 5 }, hook("two")] }] },
};

export const TREE = { files: { [FIRST]: SETTINGS, [SECOND]: SETTINGS, [NOTES]: "{ not, json\n" } };

const REMEMBER = remember(NOTICES_GIVEN, "key", true);

/** One plan for each kind of change, on `TREE`. */
export const PLANS = {
  "set a handler's field": (to) => to(FIRST).set("two", { timeout: 9 }),
  "remove a handler's field": (to) => to(FIRST).set("one", { timeout: undefined }),
  "set a group's field": (to) => to(FIRST).setMatcher("one", "y"),
  "remove a group's field": (to) => to(FIRST).setMatcher("one", undefined),
  "set a field at a path": (to) => to(FIRST).setTop({ theme: "dark" }),
  "remove a field at a path": (to) => to(FIRST).setTop({ model: undefined }),
  "rename a key": (to) => to(FIRST).rename("model", "style"),
  "add a handler": (to) => to(FIRST).add("three"),
  "remove a handler": (to) => to(FIRST).remove("one"),
  "replace text": (to) => to(NOTES).replace("not,", "still no"),
  ...Deno.build.os !== "windows" && { "change a mode": (to) => to(NOTES).chmod(0o600, 0o700) },
  "remember": () => [REMEMBER],
  "create a file": (to) => to(NEW).add("three"),
  "change several files": (to) => [...to(FIRST).remove("one"), ...to(SECOND).add("new"), REMEMBER],
};

/** Each thing that `PLANS` can change, as it is on disk. */
export function stateOf(root) {
  const read = (path) => existsSync(path) ? readFileSync(path, "utf8") : "";
  const files = [FIRST, SECOND, NEW, NOTES].map((name) => `${root}/${name}`)
    .map((path) => existsSync(path) ? `${statSync(path).mode} ${read(path)}` : null);
  return [...files, read(`${root}/home/.local/state/hookwarden/notices.json`).includes('"key"')];
}
