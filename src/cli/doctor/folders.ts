import { constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../../errors.ts";
import { gigabytes } from "../../model/local/get/cache.ts";
import { chooseRecordFolder, type Located, recordFolder, refuseIfBusy } from "../../runs/index.ts";
import { mayAccess } from "../../system/files.ts";
import { type Finding, ok, problem, warning } from "./finding.ts";

/** Below this a journal cannot be begun, and below the next a long run is likely to pause. */
const LEAST_BYTES = 1e6;
const AMPLE_BYTES = 500e6;

/** The path itself or, if it has yet to be made, the nearest thing above it. */
function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

export function freeBytes(path: string): number {
  const { bavail, bsize } = statfsSync(nearestExisting(path));
  return bavail * bsize;
}

/** Finds out without making anything. */
export function refuseUnwritable(path: string, cure: string): void {
  const existing = nearestExisting(path);
  if (!statSync(existing).isDirectory())
    throw new UsageError(`${existing} is a file, not a folder. Move it, or ${cure}.`);
  if (!mayAccess(existing, constants.W_OK | constants.X_OK)) {
    throw new UsageError(`${existing} is read-only. Make it writable, or ${cure}.`);
  }
}

export function examineWorkspace(place: Located, askedRecords: string | undefined): Finding {
  const { root, folder } = place;
  refuseUnwritable(root, "name another workspace with -w");
  refuseUnwritable(folder.root, "name another state folder with --state-dir");
  const { records, notice = "" } = chooseRecordFolder(place, askedRecords);
  refuseUnwritable(recordFolder(place, records), "name another folder with --records");
  refuseIfBusy(place);
  return ok("workspace", `${root} ${existsSync(root) ? "is writable" : "will be made"}. ${notice}`.trim());
}

export function examineDisk({ root, folder }: Located): Finding {
  const fuller = freeBytes(folder.root) < freeBytes(root) - LEAST_BYTES ? folder.root : root;
  const free = freeBytes(fuller);
  if (free >= AMPLE_BYTES) return ok("disk", `${gigabytes(free)} free.`);
  const detail = `Only ${Math.floor(free / 1e6)} MB is free for ${fuller}. Make room: a run pauses when the disk is full.`;
  return free < LEAST_BYTES ? problem("disk", detail) : warning("disk", detail);
}
