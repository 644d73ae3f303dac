import { causeOf } from "../../../host/errors.ts";
import { readStore } from "../../../state/store.ts";
import { STORES } from "../../../state/stores.ts";
import type { About, Check } from "../../check.ts";

const ABOUT: About = {
  id: "damaged-state",
  group: "installation",
  severities: ["warning"],
  finds: "One of hookwarden's own files that is damaged or newer, and how to reset it",
};

export const damagedState: Check = {
  ...ABOUT,
  run({ inventory: { session } }) {
    const causes = STORES.flatMap((store) => {
      try {
        readStore(session, store);
        return [];
      } catch (error) {
        return causeOf(error);
      }
    });
    return Array.from(new Set(causes), (cause) => ({
      severity: "warning",
      message: `${cause}.`,
      remedy: "Until then, the session hook does nothing that depends on that file.",
    }));
  },
};
