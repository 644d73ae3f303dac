import { REMOVALS, RESTORED } from "./cleanups.ts";
import { NOTICES_GIVEN } from "./notices.ts";
import type { Store } from "./store.ts";
import { LINEUPS, SWITCHES } from "./switches.ts";
import { VIEWS, WATCHED } from "./watch.ts";

export const STORES: readonly Store[] = [
  NOTICES_GIVEN,
  REMOVALS,
  RESTORED,
  SWITCHES,
  LINEUPS,
  WATCHED,
  VIEWS,
];
