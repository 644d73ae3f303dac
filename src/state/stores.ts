import { REMOVALS, RESTORED, SETTLED } from "./cleanups.ts";
import { NOTICES_GIVEN } from "./notices.ts";
import type { Store } from "./store.ts";
import { HELD, LINEUPS, SWITCHES } from "./switches.ts";
import { VIEWS, WATCHED } from "./watch.ts";

export const STORES: readonly Store[] = [
  NOTICES_GIVEN,
  REMOVALS,
  RESTORED,
  SETTLED,
  SWITCHES,
  LINEUPS,
  HELD,
  WATCHED,
  VIEWS,
];
