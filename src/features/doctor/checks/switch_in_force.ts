import { capitalised, counted } from "../../../text/words.ts";
import type { ReasonCode } from "../../../inventory/model.ts";
import { type About, reasonCheck } from "../../check.ts";

const ABOUT: About = {
  id: "switch-in-force",
  group: "never-fires",
  severities: ["warning"],
  finds: "`disableAllHooks` or another switch that stops hooks",
};

const ADMINISTRATOR = "Ask your administrator, who set this.";
const UNSET = "Unset it to run hooks again.";

const REMEDIES: Partial<Record<ReasonCode, string>> = {
  "disable-all-hooks": "Delete that setting. To turn off one hook, use `hookwarden disable`.",
  "managed-hooks-only": ADMINISTRATOR,
  "plugin-only": ADMINISTRATOR,
  "safe-mode": UNSET,
  "bare": UNSET,
  "url-not-allowed": "Add the hook's URL to that list.",
};

export const switchInForce = reasonCheck(
  ABOUT,
  ({ reason }) => !!reason && reason.code in REMEDIES,
  ({ reason }, count) => ({
    severity: "warning",
    message: `${capitalised(reason?.message ?? "")}, which stops ${counted(count, "hook")}.`,
    remedy: (reason && REMEDIES[reason.code]) ?? "",
    isForUser: true,
  }),
);
