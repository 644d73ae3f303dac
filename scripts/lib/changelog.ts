/** What the changelog says under `## version`, without that heading. */
export function sectionOf(changelog: string, version: string): string {
  const section = changelog.replaceAll("\r\n", "\n").split(/^## /m).slice(1)
    .find((text) => text.split(/\s/, 1)[0] === version);
  const notes = section?.replace(/^.*/, "").trim();
  if (!notes) throw new Error(`CHANGELOG.md has no section for ${version}`);
  return notes;
}
