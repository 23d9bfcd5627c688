/** The one record of what a run changed, for tools and commands alike. `RunState.changes` holds it, by path. */
import type { FileChange } from "./events.ts";

/** Stands in a folder's hash. */
export const FOLDER = "folder";
/** Begins the hash of what was seen and not saved: a file that is too large, or a folder that is not looked into. */
export const UNKEPT = "unkept:";

export interface Version {
  /** The SHA-256 of a file's bytes or a link's target, {@link FOLDER}, or {@link UNKEPT}…. Null: nothing is there. */
  hash: string | null;
  /** As `lstat` gives it, with the kind of entry. Absent where it is not known. */
  mode?: number;
  /** In a journal of release 0.1, the git snapshot that holds it. The hash is then git's. */
  snapshot?: string;
}

/** Changes by the run with nobody else's in between. */
export interface Span {
  before: Version;
  after: Version;
  /** The journal has a tool's write before the file does. If the last one never happened, this is what is there. */
  unwritten?: Version;
  /** The user may have made it. */
  unsure?: true;
}

/** What a run, or one subtask, made of a path. */
export interface Difference {
  /** As it was when it was first changed. */
  original: Version;
  /** As it was left. */
  latest: Version;
  /** A command made or changed it, and a `.gitignore` rules it out. */
  ignored: boolean;
}

export interface ChangeRecord extends Difference {
  /** Those that changed it, or whose overlapping commands may have. A check on the whole run belongs to none. */
  subtasks: string[];
  /** More than one if somebody else changed it between two of the run's changes. */
  spans: Span[];
  /** False if only its permissions were changed. */
  written: boolean;
  /** The journal entry of its latest change. */
  seq: number;
}

/** What one undo replaced, which is kept in the folder `aside`, by path. */
export interface Undo {
  aside: string;
  steps: Map<string, { replaced: Version; put: Version; record: ChangeRecord }>;
}

type How = "created" | "changed" | "deleted";

const KIND_BITS = 0o170000;

export const isFolderPath = (path: string): boolean => path.endsWith("/");
export const nameOf = (path: string): string => (isFolderPath(path) ? path.slice(0, -1) : path);
export const isLink = ({ mode = 0 }: Version): boolean => (mode & KIND_BITS) === 0o120000;
export const isUnkept = ({ hash }: Version): boolean => hash?.startsWith(UNKEPT) ?? false;

export function haveSameBytes(a: Version, b: Version): boolean {
  return a.hash === b.hash && isLink(a) === isLink(b);
}

export function modesDiffer(a: Version, b: Version): boolean {
  return a.mode !== undefined && b.mode !== undefined && a.mode !== b.mode;
}

export function isSameVersion(a: Version, b: Version): boolean {
  return haveSameBytes(a, b) && !modesDiffer(a, b);
}

export function versionsOf({ before, after, beforeMode, afterMode }: FileChange): { before: Version; after: Version } {
  return { before: { hash: before, mode: beforeMode }, after: { hash: after, mode: afterMode } };
}

export function changeBetween(path: string, before: Version, after: Version): FileChange {
  return { path, before: before.hash, after: after.hash, beforeMode: before.mode, afterMode: after.mode };
}

/** What the run did to a path, all told. Undefined if it ended as it began. */
export function howChanged({ original, latest }: Difference): How | undefined {
  if (isSameVersion(original, latest)) return undefined;
  return original.hash === null ? "created" : latest.hash === null ? "deleted" : "changed";
}

/** Whether the user, and not the run, may have made some of its changes. */
export function isUnsure({ spans }: ChangeRecord): boolean {
  return spans.some(({ unsure }) => unsure);
}
