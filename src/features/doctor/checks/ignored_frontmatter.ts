import { capitalised, counted } from "../../../text/words.ts";
import { type About, reasonCheck } from "../../check.ts";

const ABOUT: About = {
  id: "ignored-frontmatter",
  group: "never-fires",
  severities: ["warning"],
  finds: "Hooks in a plugin's agents or commands, in a forked skill, or on an event that " +
    "never reaches them",
};

export const ignoredFrontmatter = reasonCheck(
  ABOUT,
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
