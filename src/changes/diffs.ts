/** The record of changes as unified diffs, in the form that `git apply` and `patch -p1` read. */
import { messageOf } from "../errors.ts";
import { type Difference, howChanged, isLink, isUnkept, type Version } from "../journal/changes.ts";
import type { RunState } from "../journal/state.ts";
import { rawPath } from "../system/raw-names.ts";
import { hunksBetween } from "../text/diff.ts";

/** As in git, a NUL among the first of these bytes makes a file binary. */
const SNIFFED_BYTES = 8000;
const MAX_FILE_BYTES = 100_000;
const MAX_TOTAL_BYTES = 1_000_000;

const WORDS = { created: "added", changed: "changed", deleted: "removed" } as const;

export interface FileDiff {
  path: string;
  change: "added" | "changed" | "removed";
  /** Lines. Both are 0 for a file that is `binary` or `unkept`. */
  added: number;
  removed: number;
  binary: boolean;
  /** Why its contents cannot be compared, if they cannot. */
  unkept?: string;
  /** With its header, and with the file's own bytes: `toString()` gives text to show. No key in it is masked. */
  patch: Buffer;
  /** The patch stops early, at a line's end, or is empty, because of a limit. The counts are still whole. */
  isCut: boolean;
}

interface DiffOptions {
  /** Only what this subtask did, from how it found each file to how it left it. */
  subtask?: string | undefined;
  /** Limits on the patches: 100 kB for one, and 1 MB in all. */
  maxFileBytes?: number;
  maxTotalBytes?: number;
}

type Load = (hash: string) => Buffer;

/** As git writes a name with unusual bytes in it. Like all text here, it has one character for each byte. */
function nameIn(side: "a" | "b", path: string): string {
  const name = Buffer.from(rawPath(`${side}/${path.replace(/^\//, "")}`)).toString("latin1");
  const octal = (byte: string) => `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
  const isPlain = !/["\\\p{Cc}]/u.test(path) && rawPath(path) === path;
  return isPlain ? name : `"${name.replace(/[^ -~]|["\\]/g, octal)}"`;
}

const gitMode = (version: Version) => (isLink(version) ? "120000" : (version.mode ?? 0) & 0o100 ? "100755" : "100644");

function modeLines(before: Version, after: Version): string {
  if (before.hash === null) return `new file mode ${gitMode(after)}\n`;
  if (after.hash === null) return `deleted file mode ${gitMode(before)}\n`;
  const differ = before.mode !== undefined && after.mode !== undefined && gitMode(before) !== gitMode(after);
  return differ ? `old mode ${gitMode(before)}\nnew mode ${gitMode(after)}\n` : "";
}

function contentsOf(versions: Version[], load: Load): Buffer[] | string {
  if (versions.some(isUnkept)) return "it was too large to save, or could not be read";
  try {
    return versions.map(({ hash }) => (hash === null ? Buffer.alloc(0) : load(hash)));
  } catch (error) {
    return messageOf(error);
  }
}

type Compared = Omit<FileDiff, "path" | "change" | "isCut">;

function compare(path: string, before: Version, after: Version, load: Load): Compared {
  if (before.hash !== null && after.hash !== null && isLink(before) !== isLink(after)) {
    const [gone, made] = [compare(path, before, { hash: null }, load), compare(path, { hash: null }, after, load)];
    return { ...gone, ...made, removed: gone.removed, patch: Buffer.concat([gone.patch, made.patch]) };
  }
  const [a, b] = [nameIn("a", path), nameIn("b", path)];
  const [from, to] = [before.hash === null ? "/dev/null" : a, after.hash === null ? "/dev/null" : b];
  const modes = modeLines(before, after);
  const withBody = (body: string) =>
    Buffer.from(body || modes ? `diff --git ${a} ${b}\n${modes}${body}` : "", "latin1");
  const unread = { added: 0, removed: 0, binary: false };
  if (before.hash === after.hash) return { ...unread, patch: withBody("") };

  const contents = contentsOf([before, after], load);
  if (typeof contents === "string")
    return { ...unread, unkept: contents, patch: withBody(`Files ${from} and ${to} differ\n`) };
  if (contents.some((bytes) => bytes.subarray(0, SNIFFED_BYTES).includes(0)))
    return { ...unread, binary: true, patch: withBody(`Binary files ${from} and ${to} differ\n`) };
  const [old = "", now = ""] = contents.map((bytes) => bytes.toString("latin1"));
  const { text, added, removed } = hunksBetween(old, now);
  // A tab tells `patch` where a name with spaces ends.
  const ended = (name: string) => (name.includes(" ") ? `${name}\t` : name);
  return { added, removed, binary: false, patch: withBody(text && `--- ${ended(from)}\n+++ ${ended(to)}\n${text}`) };
}

/** The records are rewritten often while a run goes on. Each change makes a new `Difference`, so none here is stale. */
const known = new WeakMap<Difference, Compared & { size: number }>();

function comparedOnce(path: string, difference: Difference, load: Load, limit: number) {
  const earlier = known.get(difference);
  if (earlier && earlier.patch.length >= Math.min(limit, earlier.size)) return earlier;
  const { patch, ...counts } = compare(path, difference.original, difference.latest, load);
  const compared = { ...counts, size: patch.length, patch: Buffer.from(patch.subarray(0, limit)) };
  known.set(difference, compared);
  return compared;
}

/** What a run or one of its subtasks changed, but for new files that git ignores. */
export function differencesOf(state: RunState, subtask?: string): [string, Difference][] {
  const undone = new Set(state.restored);
  const all = subtask === undefined ? state.changes : (state.changesBySubtask.get(subtask) ?? []);
  return [...all]
    .filter(([path, each]) => !(undone.has(path) && subtask) && !(each.ignored && each.original.hash === null))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Each changed file, sorted by path. `load` gives the bytes of a saved version, as `Versions.load` does. */
export function diffsOf(state: RunState, load: Load, options: DiffOptions = {}): FileDiff[] {
  const { subtask, maxFileBytes = MAX_FILE_BYTES, maxTotalBytes = MAX_TOTAL_BYTES } = options;
  let room = maxTotalBytes;
  return differencesOf(state, subtask).flatMap(([path, difference]) => {
    const how = howChanged(difference);
    if (!how) return [];
    const limit = Math.min(maxFileBytes, room);
    const { size, patch: head, ...counts } = comparedOnce(path, difference, load, limit);
    const isCut = size > limit;
    const patch = isCut ? head.subarray(0, head.subarray(0, limit).lastIndexOf("\n") + 1) : head;
    room -= patch.length;
    return [{ path, change: WORDS[how], ...counts, patch, isCut }];
  });
}
