import { capitalised, counted } from "../../../text/words.ts";
import { type About, type Check, type Finding, reasonCheck } from "../../check.ts";

const ABOUT: About = {
  id: "not-loaded",
  group: "never-fires",
  severities: ["warning", "note"],
  finds: "A plugin whose marketplace or dependency is missing; a note for one that is not " +
    "installed or needs trust",
};

const REINSTALL = "Install the plugin and what it needs with `claude plugin install`.";

const withKnownHooks = reasonCheck(
  ABOUT,
  ({ reason }) => reason?.code === "plugin-not-loaded" || reason?.code === "untrusted",
  ({ reason }, count) => {
    const message = `${capitalised(reason?.message ?? "")}: ${
      counted(count, "hook")
    } will not run.`;
    return reason?.code === "untrusted"
      ? {
        severity: "note",
        message,
        remedy: "Start `claude` here once and accept the trust dialog.",
        isForUser: true,
      }
      : { severity: "warning", message, remedy: REINSTALL, isForUser: true };
  },
);

export const notLoaded: Check = {
  ...ABOUT,
  run: (examination, earlier) => [
    ...withKnownHooks.run(examination, earlier),
    // A plugin that is not here may have no hooks at all, so this is no fault yet.
    ...examination.inventory.notes.filter(({ code }) => code === "plugin-missing")
      .map(({ message, at }): Finding => ({
        severity: "note",
        message,
        at,
        remedy: REINSTALL,
      })),
  ],
};
