import fs from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { RECORD_MARK } from "../records/markdown.ts";
import { entryAt } from "../system/files.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import type { Located } from "./place.ts";

export const RECORD_NAMES = ["subtasks", "progress.md", "final_report.md"];

/** A record is written under this name, then renamed. */
export const DRAFT_NAME = ".milepost-record.tmp";
const CLUTTER = [DRAFT_NAME, ".DS_Store", ".gitkeep", ".keep", "Thumbs.db"];

export function recordFolder({ root, folder }: Located, records: string | null): string {
  return records === null ? folder.records : resolve(root, records);
}

/** Where a run's records are now. */
export function recordsOf(place: Located, run: string, records: string | null): string {
  return entryAt(place.folder.answeredMarkOf(run)) ? place.folder.archiveOf(run) : recordFolder(place, records);
}

/** Every file under a record's name in `dir`, whoever wrote it, as a relative path. */
export function filesInPlaceOfRecords(dir: string): string[] {
  const below = (path: string): string[] => {
    const entry = entryAt(join(dir, path));
    if (!entry?.isDirectory() || path.endsWith(".md")) return entry ? [path] : [];
    const names = fs.readdirSync(join(dir, path)).filter((name) => !CLUTTER.includes(name));
    return names.flatMap((name) => below(`${path}/${name}`));
  };
  return RECORD_NAMES.flatMap(below);
}

function usersOwn(dir: string): string | undefined {
  return filesInPlaceOfRecords(dir).find((path) => {
    const file = join(dir, path);
    return !entryAt(file)?.isFile() || !fs.readFileSync(file).includes(RECORD_MARK);
  });
}

/** Where a new run keeps its records, in the form that the journal stores, with a notice if that is unexpected. */
export function chooseRecordFolder(
  place: Located,
  asked: string | undefined,
): { records: string | null; notice?: string } {
  const { root, folder } = place;
  if (asked !== undefined) {
    const dir = realPath(resolve(asked));
    const own = usersOwn(dir);
    if (own)
      throw new UsageError(`${join(dir, own)} is yours, and a record would replace it. Give --records another folder.`);
    return { records: isWithin(root, dir) ? relative(root, dir) || "." : dir };
  }
  const own = usersOwn(root);
  const cause = own
    ? `the workspace has its own ${own}`
    : entryAt(join(root, ".git")) && "the workspace is a git repository";
  return cause ? { records: null, notice: `The records go to ${folder.records}, because ${cause}.` } : { records: "." };
}

/** Also across file systems, and never over a file that is already there. */
export function moveAside(dir: string, paths: string[], to: string): void {
  for (const path of paths) {
    const target = entryAt(join(to, path)) ? join(to, `${path}.${Date.now()}`) : join(to, path);
    if (!isWithin(realPath(to), realPath(dirname(target)))) {
      throw new UsageError(`A link in ${to} leads out of it, and Milepost did not make it. Remove it.`);
    }
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.cpSync(join(dir, path), target, { recursive: true, verbatimSymlinks: true });
    fs.rmSync(join(dir, path), { recursive: true });
  }
}
