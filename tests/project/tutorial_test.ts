import assert from "node:assert/strict";
import { load } from "js-yaml";
import { PROJECT } from "../../scripts/lib/process.ts";
import { has, isPosix, PROJECT_FILE, sandbox } from "../support/sandbox.ts";
import { shellTest, WITH_SHELL } from "../support/shells.ts";

const SCRIPT = "project/.claude/hooks/guard.sh";

const withoutTimes = (text) => text.replace(/ +[\d.]+m?s(?= {2}project )/g, "");

/** Bash cannot fork under Wine, so there the script does with built-ins what jq and grep do. */
const forThisSystem = (script) =>
  isPosix ? script : script
    .replace(/jq -r \S+ \| grep -q ('.*')/, "read -r call; [[ $call == *$1* ]]")
    .replace(/jq -n '([^']*)'/, (_, value) => `echo '${JSON.stringify(load(value), null, 2)}'`);

shellTest("the tutorial's steps print what it shows", () => {
  const page = Deno.readTextFileSync(`${PROJECT}/docs/writing-a-hook.md`);
  using box = sandbox({
    files: {
      "home/.claude.json": { projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } } },
    },
    env: WITH_SHELL,
  });
  let steps = 0;
  for (const [, language, text] of page.matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    if (language === "json") {
      box.write(text.includes('"hooks"') ? PROJECT_FILE : "project/delete.json", text);
    }
    if (text.startsWith("cases:")) box.write("project/.claude/hooks.test.yaml", text);
    if (text.startsWith("#!")) box.write(SCRIPT, forThisSystem(text)), box.chmod(SCRIPT, 0o755);
    if (language !== "console") continue;
    const [, args, shown] = /^\$ hookwarden (.*)\n([^]*)/.exec(text);
    assert.equal(withoutTimes(box.run(args.split(" ")).stdout), withoutTimes(shown));
    steps++;
  }
  assert.ok(steps >= 4);
}, !isPosix || has("jq"));
