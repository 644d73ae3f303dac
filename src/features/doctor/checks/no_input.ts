import { isAmong, isToolEvent } from "../../../client/events.ts";
import type { About } from "../../check.ts";
import { conductCheck, subjectAt } from "../conduct_check.ts";

const ABOUT: About = {
  id: "no-input",
  group: "fails",
  severities: ["error", "warning"],
  finds:
    "A hook that never gets its input: it opens `/dev/stdin`, which fails on Linux, or looks " +
    "for the input among its arguments",
  spares: "other systems, `/dev/stdin` behind a pipe or with a fallback, and optional flags",
};

export const noInput = conductCheck(ABOUT, ({ flaws, readsInput }, { event }) => {
  const opened = flaws.find(({ kind }) => kind === "stdin-by-name");
  if (opened) {
    return {
      severity: "error",
      message:
        `${subjectAt(opened)} opens /dev/stdin. The client's stdin is a socket, which Linux ` +
        "cannot open by name, so the hook never sees its input.",
      remedy: "Read descriptor 0: plain `cat`, `sys.stdin`, or `readFileSync(0)`.",
      spot: opened,
    };
  }
  const needsInput = isToolEvent(event) || isAmong(["UserPromptSubmit"], event);
  const spot = needsInput && !readsInput && flaws.find(({ kind }) => kind === "no-arguments");
  return spot && {
    severity: "warning",
    message: "The script looks for its input among its arguments, but the client passes none.",
    remedy: "The hook's input is JSON on stdin: read it from there.",
    spot,
  };
});
