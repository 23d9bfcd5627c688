import { posix } from "node:path";
import { FOLDER, haveSameBytes, isUnkept, UNKEPT, type Version } from "../journal/changes.ts";
import { entryAt } from "../system/files.ts";
import { isPlaceholder } from "../workspace/guarded.ts";
import { type Stamp, Tree } from "../workspace/tree.ts";
import type { Versions } from "../workspace/versions.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { InventoryLog, type Known, type OpenWatch } from "./inventory-log.ts";
import { bytesAt, roomIn, tooLarge, unreadVersion } from "./keeping.ts";
import { Notifications } from "./notifications.ts";

/** Up to this many entries, looking at all of them is about as quick, and also sees writes that the kernel does not report. */
const SMALL_TREE = 200;
const NOTHING: Version = { hash: null };

/** A folder's path ends in a slash. With the same bytes and mode at both ends, the file was made anew. */
export interface Difference {
  path: string;
  before: Version;
  after: Version;
}

/** How far apart two changes of a file can be, and still get the same time. */
export function timeGrainMs({ ctimeMs }: Pick<Stamp, "ctimeMs">): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20;
}

const isFolder = (known: Known | undefined) => known?.hash === FOLDER || known?.hash === UNKEPT + FOLDER;
const timesOf = ({ size, mtimeMs, ctimeMs }: Stamp) => `${size}-${mtimeMs}-${ctimeMs}`;
const versionOf = (known: Known | undefined): Version => (known ? { hash: known.hash, mode: known.mode } : NOTHING);

function differencesOf(path: string, old: Known | undefined, now: Known | undefined): Difference[] {
  const [oldFile, file] = [old, now].map((known) => (isFolder(known) ? undefined : known));
  const [oldFolder, folder] = [old, now].map((known) => (isFolder(known) ? known : undefined));
  const [before, after] = [versionOf(oldFile), versionOf(file)];
  const isSameFile = haveSameBytes(before, after) && before.mode === after.mode && oldFile?.born === file?.born;
  return [
    ...(isSameFile ? [] : [{ path, before, after }]),
    ...(oldFolder?.mode === folder?.mode
      ? []
      : [{ path: `${path}/`, before: versionOf(oldFolder), after: versionOf(folder) }]),
  ];
}

/** Knows the version of every file that a run may write, and has its bytes saved. Only what changed is read again. */
export class Inventory {
  readonly tree: Tree;
  /** As the last process left it. */
  readonly leftOpen: OpenWatch | undefined;
  /** What could not be brought back, with the reason. */
  readonly unkept = new Map<string, string>();
  readonly #known: Map<string, Known>;
  readonly #notifications = new Notifications();
  readonly #log: InventoryLog;
  readonly #versions: Versions;
  readonly #stateDir: string;
  readonly #unlogged = new Set<string>();
  /** To be read at the next look, whatever their stamps say. */
  #doubtful: Set<string>;

  constructor(workspace: Workspace, dir: string, versions: Versions) {
    this.tree = new Tree(workspace, this.#notifications);
    this.#log = new InventoryLog(dir);
    ({ known: this.#known, open: this.leftOpen } = this.#log.read());
    this.#doubtful = new Set(this.#known.keys());
    this.#versions = versions;
    this.#stateDir = workspace.stateDir;
  }

  /** To be awaited just before {@link look}. */
  settle(): Promise<void> {
    return this.#notifications.settle();
  }

  /** What differs from the last look, sorted by path. With `thorough`, no notification is relied on. */
  look(thorough = false): Difference[] {
    const notified = this.#notifications.take();
    this.tree.scan(thorough || this.tree.stamps.size <= SMALL_TREE ? undefined : notified);
    return this.#takeIn();
  }

  /** The same for one file and the folders above it. */
  lookAt(path: string): Difference[] {
    let first = path;
    const isTop = (each: string) => each === posix.dirname(each);
    while (!this.tree.stamps.has(posix.dirname(first)) && !isTop(first)) first = posix.dirname(first);
    this.tree.scan([first]);
    return this.#takeIn();
  }

  /** Stores what the looks so far have found, once the journal has those changes that are the run's. */
  commit(open: OpenWatch | undefined): void {
    this.#log.write(this.#known, [...this.#unlogged], open);
    this.#unlogged.clear();
  }

  mend(): void {
    this.#log.mend();
  }

  close(): void {
    this.#notifications.close();
    this.#log.close();
  }

  /** If saving fails, nothing is taken in, and the next look finds the same again. */
  #takeIn(): Difference[] {
    const paths = [...new Set([...this.tree.touched, ...this.#doubtful])].filter((path) => this.#isInSight(path));
    const found = this.#read(paths.filter((path) => !this.tree.tops.includes(path) || !this.#isFolderNow(path)).sort());
    this.#versions.sync();
    const differences = [...found].flatMap(([path, now]) =>
      this.#wasOutOfSight(path) ? [] : differencesOf(path, this.#known.get(path), now),
    );
    this.#doubtful = new Set([...found].filter(([, now]) => now?.stamp === "").map(([path]) => path));
    this.tree.touched.clear();
    for (const [path, now] of found) {
      if (now === this.#known.get(path)) continue;
      now ? this.#known.set(path, now) : this.#known.delete(path);
      this.#unlogged.add(path);
    }
    return differences;
  }

  #read(paths: string[]): Map<string, Known | undefined> {
    const found = new Map<string, Known | undefined>();
    const unread: [string, Stamp][] = [];
    for (const path of paths) {
      const stamp = this.tree.stamps.get(path);
      const old = this.#known.get(path);
      this.unkept.delete(path);
      found.set(path, undefined);
      if (!stamp || isPlaceholder(stamp)) continue;
      if (stamp.closed && stamp.closed !== "made by a tool") this.unkept.set(path, stamp.closed);
      if (stamp.kind === "folder") found.set(path, knownAs(unreadVersion(stamp).hash, stamp));
      else if (old && this.#isStill(old, stamp)) found.set(path, old);
      else unread.push([path, stamp]);
    }
    const large = unread.length > 0 ? tooLarge(unread, roomIn(this.#stateDir)) : undefined;
    for (const [path, stamp] of unread) {
      const readAtMs = Date.now();
      const absolute = this.tree.absoluteOf(path);
      const bytes = large?.has(path) ? undefined : bytesAt(absolute, stamp);
      if (!bytes && !entryAt(absolute)) continue;
      if (!bytes) this.unkept.set(path, large?.get(path) ?? "unreadable");
      const known = knownAs(bytes ? this.#versions.add(bytes) : unreadVersion(stamp).hash, stamp);
      const isFresh = Math.abs(readAtMs - stamp.ctimeMs) < timeGrainMs(stamp);
      found.set(path, bytes && isFresh ? { ...known, stamp: "" } : known);
    }
    return found;
  }

  #isStill(old: Known, stamp: Stamp): boolean {
    const isAlike = old.born === stamp.born && old.mode === stamp.mode && old.stamp === timesOf(stamp);
    return isAlike && !isUnkept(old) && this.#versions.has(old.hash);
  }

  #isFolderNow(path: string): boolean {
    return this.tree.stamps.get(path)?.kind === "folder";
  }

  /** A path that is missing from the tree has gone only if the tree could have held it. */
  #isInSight(path: string): boolean {
    if (this.tree.stamps.has(path) || this.tree.tops.includes(path)) return true;
    const above = foldersAbove(path);
    const isBelowTop = above.some((folder) => this.tree.tops.includes(folder));
    return isBelowTop && !above.some((folder) => this.tree.stamps.get(folder)?.closed);
  }

  /** What turns up in a folder that was closed is not new for that. */
  #wasOutOfSight(path: string): boolean {
    if (this.#known.has(path)) return false;
    return foldersAbove(path).some((folder) => this.#known.get(folder)?.hash === UNKEPT + FOLDER);
  }
}

function knownAs(hash: string | null, stamp: Stamp): Known {
  return { hash: hash ?? "", mode: stamp.mode, born: stamp.born, stamp: timesOf(stamp) };
}

/** Nearest first, up to `.` or the root. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}
