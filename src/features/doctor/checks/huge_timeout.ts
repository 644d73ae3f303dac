import { fieldPlace, hookCheck } from "../../check.ts";
import { fieldText } from "../corrections.ts";

export const hugeTimeout = hookCheck("huge-timeout", (hook) => {
  const { timeout } = hook.handler;
  return typeof timeout === "number" && timeout >= 1000 && {
    severity: "warning",
    message: "The timeout looks like milliseconds, but the unit is seconds: " +
      "a stuck hook would hold up the session for a very long time.",
    remedy: 'Give "timeout" in seconds.',
    at: fieldPlace(hook, "timeout"),
    fix: fieldText("timeout", timeout / 1000),
  };
});
