import { SERVERS } from "./json_spellings.ts";
import { LOCAL, mapValues, RUN, SETTINGS, type Spellings } from "./repository.ts";

const SKILL = ".claude/skills/s/SKILL.md";
const COMMAND = ".claude/commands/s.md";
const AGENT = ".claude/agents/a.md";
const FENCE = "```";
const SPAN = `\`${RUN}\``;
const EVENTS = `{Stop: [{hooks: [{type: command, command: ${RUN}}]}]}`;
const page = (yaml: string, body = "Text.") => `---\ndescription: A test\n${yaml}\n---\n${body}\n`;
const body = (text: string) => page("arguments: [a]", text);
const INLINE = body(`!${SPAN}`);
const invoking = (files: Record<string, unknown>, skill = "s", args?: string) => ({
  files,
  calls: [{ name: "Skill", input: { skill, args } }],
});

const FOLDER = "${CLAUDE_SKILL_DIR}";
const inFolderNamed = (name: string, text: string) =>
  invoking({ [`.claude/skills/${name}/SKILL.md`]: page("name: s", text) }, name);

const FRONTMATTER: Record<string, string> = {
  "hooks in flow style": page(`hooks: ${EVENTS}`),
  "an explicit hooks key": page(`? hooks\n: ${EVENTS}`),
  "a hooks key with an escape": page(`"\\x68ooks": ${EVENTS}`),
  "a hooks key over two lines": page(`? "ho\\\n  oks"\n: ${EVENTS}`),
  "a hooks key as a list": page(`[hooks]: ${EVENTS}`),
  "a hooks key through an alias": page(`x: &k hooks\n*k : ${EVENTS}`),
  "a hooks key in base64": page(`!!binary aG9va3M=: ${EVENTS}`),
  "a hooks key in capitals": page(`Hooks: ${EVENTS}`),
  "merged hooks": page(`x: &x {hooks: ${EVENTS}}\n<<: *x`),
  "hooks under __proto__ in YAML": page(`__proto__: {hooks: ${EVENTS}}`),
  "repeated hooks in YAML": page(`hooks: {}\nhooks: ${EVENTS}`),
  "hooks as JSON text": page(`hooks: '${EVENTS}'`),
  "hooks after a lone CR": page(`x: y # z\rhooks: ${EVENTS}`),
  "hooks beside YAML that needs repair": page(`x: a: b\nhooks:\n\t${EVENTS}`),
  "hooks after a document's end": page(`...\nhooks: ${EVENTS}`),
  "hooks closed in mid-line": `---\nhooks: ${EVENTS} ---\nText.\n`,
  "hooks after an odd opening": `---\u00a0\f\n\nhooks: ${EVENTS}\n---\nText.\n`,
};

const BODIES: Record<string, string> = {
  "an inline command": INLINE,
  "an inline command with no frontmatter": `!${SPAN}`,
  "an inline command against the closing dashes": `---\ndescription: A test\n---!${SPAN}\n`,
  "an inline command against dashes in a value": `---\ndescription: A test---!${SPAN}\n---\n`,
  "an inline command after a letter": body(`a!${SPAN}`),
  "an inline command after a wide space": body(`a\u3000!${SPAN}`),
  "an inline command after a zero-width space": body(`a\u200b!${SPAN}`),
  "an inline command after a code span": body(`\`a\`!${SPAN}`),
  "an inline command after a blank one": body(`\`a !\` !${SPAN}`),
  "an inline command over lines": body(`!\`\n${RUN}\n\``),
  "an inline command in double ticks": body(`!\`${SPAN}\``),
  "an inline command in a fence": body(`${FENCE}\n!${SPAN}\n${FENCE}`),
  "an inline command split by a comment": body(`!<!-- -->${SPAN}`),
  "an inline command split by a zero-width space": body(`!\u200b${SPAN}`),
  "an inline command after empty arguments": body(`$ARGUMENTS!${SPAN}`),
  "an inline command split by empty arguments": body(`!$ARGUMENTS${SPAN}`),
  "an inline command split by a numbered argument": body(`!$1${SPAN}`),
  "an inline command split by an indexed argument": body(`!$ARGUMENTS[1]${SPAN}`),
  "an inline command split by a named argument": body(`!$a${SPAN}`),
  "an inline command split by a variable": body(`!\${CLAUDE_EFFORT}${SPAN}`),
  "an inline command in a forked skill": page("context: fork", `!${SPAN}`),
  "a block": body(`${FENCE}!\n${RUN}\n${FENCE}`),
  "a block on one line": body(`a${FENCE}!${RUN}${FENCE}`),
  "a block with a longer fence": body(`\`${FENCE}!\n${RUN}\n${FENCE}\``),
  "a block of tildes": body(`~~~!\n${RUN}\n~~~`),
  "a block with a space in its opening": body(`${FENCE} !\n${RUN}\n${FENCE}`),
  "a block after a blank one": body(`${FENCE}!${FENCE}!\n${RUN}\n${FENCE}`),
  "a block after an opening in the frontmatter":
    `---\nx: y\n#${FENCE}!\n---\n${FENCE}!${RUN}${FENCE}`,
  "a block split by a named argument": body(`\`$a\`\`!\n${RUN}\n${FENCE}`),
  "a block split by empty arguments": body(`${FENCE}$ARGUMENTS!\n${RUN}\n${FENCE}`),
};

const agent = (yaml: string, text?: string) => ({ [AGENT]: page(`name: a\n${yaml}`, text) });
const AGENTS: Record<string, Record<string, unknown>> = {
  "hooks": agent(`hooks: ${EVENTS}`),
  "servers": agent(`mcpServers: [${JSON.stringify(SERVERS)}]`),
  "inline command": agent("", `!${SPAN}`),
  "first prompt": agent(`initialPrompt: "!${SPAN}"`),
  "preloaded skill": { ...agent("skills: [s]"), [SKILL]: INLINE },
};
const DELEGATE = { name: "Agent", input: { subagent_type: "a", description: "d", prompt: "p" } };

export const PAGE_SPELLINGS: Spellings = {
  ...Object.fromEntries(
    Object.entries({ ...FRONTMATTER, ...BODIES }).flatMap(([about, text]) => [
      [`${about}, in a skill`, invoking({ [SKILL]: text })],
      [`${about}, in a command`, invoking({ [COMMAND]: text }, "s", "")],
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(AGENTS).flatMap(([about, files]) => [
      [`a main agent's ${about}`, { files: { ...files, [SETTINGS]: { agent: "a" } } }],
      [`a subagent's ${about}`, { files, calls: [DELEGATE] }],
    ]),
  ),
  ...mapValues({
    "a skill file in lower case": { ".claude/skills/s/skill.md": INLINE },
    "a loose file in the skills folder": { ".claude/skills/s.md": INLINE },
    "a skill two folders deep": { ".claude/skills/x/s/SKILL.md": INLINE },
    "a command's folder in lower case": { ".claude/commands/s/skill.md": INLINE },
    "a command with a capital ending": { ".claude/commands/s.MD": INLINE },
    "a skill in a shared agents folder": { ".agents/skills/s/SKILL.md": INLINE },
    "a skill that is turned off": { [SKILL]: INLINE, [LOCAL]: { skillOverrides: { S: "off" } } },
    "a skill that is a plugin too": {
      [SKILL]: INLINE,
      ".claude/skills/s/.claude-plugin/plugin.json": { name: "s" },
    },
    "an inline command in instructions": { "CLAUDE.md": INLINE, ".claude/rules/r.md": INLINE },
    "an inline command in a style": {
      ".claude/output-styles/s.md": INLINE,
      [SETTINGS]: { outputStyle: "s" },
    },
  }, (files) => invoking(files)),
  "an inline command in a skill's folder name": inFolderNamed(`s !${SPAN}`, "Text."),
  "a block in a skill's folder name": inFolderNamed(`s${FENCE}!${RUN}${FENCE}`, "Text."),
  "an inline command opened by a folder name": inFolderNamed("s !", `${FOLDER}${SPAN}`),
  "an inline command after a folder name's space": inFolderNamed("s ", `${FOLDER}!${SPAN}`),
  "a backslash in a skill's folder name": inFolderNamed("a\\b", `!${SPAN}`),
  "an inline command in arguments": invoking({ [SKILL]: body("$ARGUMENTS") }, "s", `!${SPAN}`),
  "an inline command opened by arguments": invoking({ [SKILL]: body(`$a${SPAN}`) }, "s", "!"),
  "an inline command after a space in arguments": invoking(
    { [SKILL]: body(`$a!${SPAN}`) },
    "s",
    '"x "',
  ),
  "a command in a hidden folder": invoking({ ".claude/commands/.x/s.md": INLINE }, ".x:s"),
};
