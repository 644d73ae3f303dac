import assert from "node:assert/strict";
import { PROJECT } from "../scripts/lib/process.ts";
import { has, posixTest, PROJECT_FILE, sandbox } from "./support/sandbox.ts";

const SCRIPT = "project/.claude/hooks/guard.sh";

const withoutTimes = (text) => text.replace(/ +[\d.]+m?s {2}project .*/g, "");

posixTest("the tutorial's steps print what it shows", () => {
  const page = Deno.readTextFileSync(`${PROJECT}/docs/writing-a-hook.md`);
  using box = sandbox({
    files: {
      "home/.claude.json": { projects: { "@ROOT@/project": { hasTrustDialogAccepted: true } } },
    },
  });
  let steps = 0;
  for (const [, language, text] of page.matchAll(/^```(\w+)\n([^]*?)^```/gm)) {
    if (language === "json") {
      box.write(text.includes('"hooks"') ? PROJECT_FILE : "project/delete.json", text);
    }
    if (text.startsWith("#!")) box.write(SCRIPT, text), box.chmod(SCRIPT, 0o755);
    if (language !== "console") continue;
    const [, args, shown] = /^\$ hookwarden (.*)\n([^]*)/.exec(text);
    assert.equal(withoutTimes(box.run(args.split(" ")).stdout), withoutTimes(shown));
    steps++;
  }
  assert.ok(steps >= 4);
}, has("jq"));
