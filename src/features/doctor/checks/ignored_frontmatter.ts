import { capitalised, counted } from "../../../text/words.ts";
import { reasonCheck } from "../../check.ts";

export const ignoredFrontmatter = reasonCheck(
  "ignored-frontmatter",
  ({ reason }) => reason?.code === "ignored-frontmatter",
  ({ reason, set, place }, count) => ({
    severity: "warning",
    message: `${capitalised(reason?.message ?? "")}: ${counted(count, "hook")} will never run.`,
    remedy: `Move the hooks to ${
      set.plugin ? "the plugin's hooks/hooks.json" : "a settings file"
    }.`,
    at: place,
  }),
);
