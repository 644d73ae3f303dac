import type { Machine } from "../inventory/machine.ts";
import { caching } from "../state/caching.ts";
import type { Operation } from "../change/operation.ts";
import { type EditedFile, questionAbout } from "./doctor/edit/gate.ts";
import { hookFiles } from "./doctor/edit/hook_files.ts";
import {
  type AfterEditReport,
  type AfterEditRequest,
  reviewEditWith,
} from "./doctor/edit/review.ts";
import { CHECKS } from "./doctor.ts";

export const reviewEdit: Operation<AfterEditRequest, AfterEditReport> = reviewEditWith(CHECKS);

/** Answers what the gate could not, and keeps the files that matter for it to go by next time. */
export async function turnsOutToMatter(machine: Machine, edited: EditedFile): Promise<boolean> {
  const list = async ({ session }: Machine) =>
    (await hookFiles(session, edited.plugin, CHECKS)).map(({ key }) => key);
  return (await caching(machine, questionAbout(edited), list, (keys) => keys)).includes(edited.key);
}
