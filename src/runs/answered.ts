import { existsSync, readdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { latestJob } from "../journal/state-folder.ts";
import type { Located } from "./place.ts";
import { filesInPlaceOfRecords, moveAside } from "./record-folder.ts";

/** Where the records that a new run finds in its way are kept. */
export function archiveOfLastJob({ folder }: Located): string {
  return folder.archiveOf(latestJob(folder) ?? "earlier");
}

/**
 * Leaves the workspace as a run that only answered a question found it: its own records leave `dir`, and the last job's
 * come back. Returns where its own are now.
 */
export function standAside(place: Located, run: string, dir: string): string {
  const { folder } = place;
  moveAside(dir, filesInPlaceOfRecords(dir), folder.archiveOf(run));
  const subtasks = join(dir, "subtasks");
  if (existsSync(subtasks) && readdirSync(subtasks).length === 0) rmdirSync(subtasks);
  writeFileSync(folder.answeredMarkOf(run), "");
  const earlier = archiveOfLastJob(place);
  moveAside(earlier, filesInPlaceOfRecords(earlier), dir);
  return folder.archiveOf(run);
}
