import { listFolder } from "../host/folders.ts";
import type { Host } from "../host/host.ts";
import { baseName, child } from "../host/paths.ts";
import { mayHoldKey } from "../client/frontmatter.ts";
import { asObject, asText, own } from "../text/json.ts";
import { placeIn } from "../text/document.ts";
import type { HookSet, Reason, Settings } from "./model.ts";
import {
  concernsHooks,
  type Ownership,
  type Page,
  parsePage,
  readPage,
  readPageTree,
} from "./pages.ts";
import { pathsIn } from "./plugins/contents.ts";
import type { Plugin } from "./plugins/plugin.ts";
import { type Root, rootsOf } from "./roots.ts";
import { dropTogether } from "./sets.ts";

const SKILL_FILE = "SKILL.md";

export function ownershipOf({ source, off }: Root): Ownership {
  const standing = source === "managed" ? "approved-frontmatter" : "personal";
  return { standing, off, isFromProject: source === "project" };
}

/** `ignored` says why the client reads no hooks from this kind of file in a plugin. */
export function pluginOwnership(plugin: Plugin, ignored?: string): Ownership {
  const { id, root, isCached = false, version, isFromProject, needsTrust, uncertain } = plugin;
  return {
    standing: "approved-frontmatter",
    plugin: { id, isCached, version },
    off: plugin.off ?? (ignored ? { code: "ignored-frontmatter", message: ignored } : undefined),
    root,
    isFromProject,
    needsTrust,
    uncertain,
  };
}

/** Reads `<folder>/<name>/SKILL.md`, exactly one level deep. */
function skillsIn(host: Host, folder: string, ownership: Ownership, prefix = ""): Page[] {
  const listed = listFolder(host, folder);
  if (!Array.isArray(listed)) {
    return [{ file: folder, name: baseName(folder), ownership, failure: listed }];
  }
  return listed.filter(({ isFolder }) => isFolder).flatMap(({ name, path }) =>
    readPage(host, {
      file: child(path, SKILL_FILE),
      name: prefix + name,
      ownership: ownership.root ? ownership : { ...ownership, root: path },
    })
  );
}

function pluginSkills(host: Host, plugin: Plugin): Page[] {
  const { root, manifest, entry } = plugin;
  const prefix = `${plugin.name}:`;
  const ownership = pluginOwnership(plugin);
  // A skill that is a whole declared folder goes by the name in its frontmatter.
  const whole = (folder: string) =>
    readPage(host, { file: child(folder, SKILL_FILE), name: "", ownership })
      .map((page) => {
        const declared = /^name:[ \t]*["']?([^"'\r\n]+)/m.exec(page.frontmatter?.yaml ?? "")?.[1];
        return { ...page, name: prefix + (declared?.trim() ?? baseName(folder)) };
      });
  const usual = child(root, "skills");
  const declared = pathsIn(host, root, [manifest.skills, entry?.fields.skills].flat());
  const pages = [...new Set([usual, ...declared])].flatMap((folder) => {
    const itself = folder === usual ? [] : whole(folder);
    return itself.length > 0 ? itself : skillsIn(host, folder, ownership, prefix);
  });
  const commands = readPageTree(host, {
    file: child(root, "commands"),
    ownership: pluginOwnership(plugin, "the client ignores hooks in a plugin's commands"),
  }, prefix);
  return [...pages.length > 0 ? pages : whole(root), ...commands];
}

/** Every skill and command file, with those that a namesake hides marked as off. */
export function findSkills(settings: Settings, roots: readonly Root[], plugins: readonly Plugin[]) {
  const { host } = settings.session;
  const pages = [
    ...roots.flatMap((root) => skillsIn(host, root.folder, ownershipOf(root))),
    ...rootsOf(settings, "commands").flatMap((root) =>
      readPageTree(host, { file: root.folder, ownership: ownershipOf(root) })
    ),
    ...plugins.flatMap((plugin) => pluginSkills(host, plugin)),
  ];
  const winners = new Map<string, Page>();
  const files = new Set<string>();
  // A skills folder's plugin can offer the very file that is already there as a plain skill.
  return pages.filter(({ file }) => !files.has(file) && files.add(file)).map((page): Page => {
    if (page.ownership.off || page.failure) return page;
    const winner = winners.get(page.name);
    if (!winner) winners.set(page.name, page);
    const message = "another skill of the same name takes its place";
    const off: Reason | undefined = winner &&
      { code: "shadowed", message, at: { file: winner.file, line: 1 } };
    return off ? { ...page, ownership: { ...page.ownership, off } } : page;
  });
}

export function mayHaveHooks({ frontmatter, failure }: Page): boolean {
  return failure !== undefined || (!!frontmatter && mayHoldKey(frontmatter.yaml, "hooks"));
}

function turnedOff({ layers }: Settings, name: string): Reason | undefined {
  const overrideIn = (settings: Record<string, unknown>) =>
    asText(own(asObject(settings.skillOverrides), name));
  const layer = layers.findLast(({ settings }) => overrideIn(settings));
  if (!layer || overrideIn(layer.settings) !== "off") return undefined;
  const at = placeIn(layer.document, ["skillOverrides", name]);
  return { code: "skill-off", message: '"skillOverrides" turns its skill off', at };
}

export async function readSkillHooks(
  settings: Settings,
  pages: readonly Page[],
): Promise<HookSet[]> {
  const sets = await Promise.all(
    pages.filter(mayHaveHooks).map(async (page) => {
      const parsed = await parsePage(page);
      if (!concernsHooks(page, parsed)) return [];
      const { fields, ...contents } = parsed;
      const { name, ownership } = page;
      const set: HookSet = { ...contents, ...ownership, scope: "skill", name, invokedAs: "skill" };
      set.off ??= turnedOff(settings, name);
      if (fields.context === "fork") {
        const message = 'the client ignores the hooks of a skill with "context: fork"';
        set.off ??= {
          code: "ignored-frontmatter",
          message,
          at: placeIn(set.document, ["context"]),
        };
      }
      dropTogether([set], "frontmatter");
      return [set];
    }),
  );
  return sets.flat();
}
