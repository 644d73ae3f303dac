import { capitalised, counted } from "../../../text/words.ts";
import { type Check, type Finding, reasonCheck } from "../../check.ts";

const ID = "not-loaded";
const REINSTALL = "Install the plugin and what it needs with `claude plugin install`.";

const withKnownHooks = reasonCheck(
  ID,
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
      }
      : { severity: "warning", message, remedy: REINSTALL };
  },
);

export const notLoaded: Check = {
  id: ID,
  run: (examination) => [
    ...withKnownHooks.run(examination),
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
