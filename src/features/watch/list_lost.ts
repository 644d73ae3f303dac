import { maskText } from "../../text/mask.ts";
import { isSwitchedOff } from "../../client/conditions.ts";
import { readStore } from "../../state/store.ts";
import { viewKeys, VIEWS } from "../../state/watch.ts";
import { lostHooks } from "../../change/lost_hooks.ts";
import { answer, type Operation } from "../../change/operation.ts";

/** A hook that `restore` can put back. */
export interface LostHookReport {
  /** The id that `restore` takes. */
  id: string;
  /** The name that `list` showed. */
  name: string;
  /** The event that it was declared under. */
  event: string;
  /** Its group's matcher. */
  matcher?: string;
  /** What it ran, masked. */
  action: string;
  /** Where it was declared. */
  source: { scope: string; file: string };
  /** When a session found it gone, or else when its file last changed, as an ISO time. */
  went: string;
  /** A session has found it gone. */
  reported: boolean;
  /** It was switched off, and would come back so. */
  off: boolean;
}

/** What `restore --list` gives. */
export interface LostReport {
  /** The version of this shape. */
  schema: 1;
  /** The watch has a record here. Without one, no loss can be known. */
  watched: boolean;
  /** The latest loss first. */
  hooks: LostHookReport[];
}

/** Lists the settings hooks that have vanished, other than those of another branch. */
export const listLost: Operation<object, LostReport> = async ({ session }) => {
  const lost = (await lostHooks(session)).filter(({ isOfOtherBranch }) => !isOfOtherBranch);
  return answer({
    schema: 1,
    watched: readStore(session, VIEWS).has(viewKeys(session).shared),
    hooks: lost.map(({ traits, title, matcher, action, scope, file, time, isReported, whole }) => ({
      id: traits.id,
      name: title,
      event: maskText(traits.event),
      matcher,
      action,
      source: { scope, file },
      went: new Date(time).toISOString(),
      reported: isReported,
      off: isSwitchedOff(whole?.handler.if),
    })),
  });
};
