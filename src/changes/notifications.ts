import fs from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { nameFrom, rawPath } from "../system/raw-names.ts";
import { type FolderListener, pathIn } from "../workspace/tree.ts";

/** ext2 to ext4, XFS, Btrfs, tmpfs, overlayfs, ZFS and F2FS. A network's or a virtual machine's may keep changes quiet. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010];
/** The kernel drops events in silence once its queue is full, which by default is at 16,384. */
const MAX_EVENTS = 4000;
/** Watches are a ration that the user's editor draws on too. */
const MAX_FOLDERS = 4000;

/** The paths that Linux says have changed, so that a look need not go over all the others. */
export class Notifications implements FolderListener {
  readonly #watchers = new Map<string, fs.FSWatcher>();
  #paths = new Set<string>();
  #events = Number.POSITIVE_INFINITY;
  #isReliable = process.platform === "linux";

  enter(path: string, absolute: string): void {
    if (!this.#isReliable || this.#watchers.has(path)) return;
    try {
      const isLocal = LOCAL_FILE_SYSTEMS.includes(fs.statfsSync(rawPath(absolute)).type);
      if (!isLocal || this.#watchers.size >= MAX_FOLDERS) return void this.close();
      const watcher = fs.watch(rawPath(absolute), { encoding: "buffer", persistent: false }, (_, name) => {
        if (++this.#events < MAX_EVENTS) this.#paths.add(name ? pathIn(path, nameFrom(name)) : path);
      });
      this.#watchers.set(path, watcher);
      watcher.on("error", () => this.close());
    } catch {
      this.close();
    }
  }

  leave(path: string): void {
    this.#watchers.get(path)?.close();
    this.#watchers.delete(path);
  }

  /** The kernel has queued the event of every finished write, so a whole turn of the event loop brings them all in. */
  async settle(): Promise<void> {
    await nextTurn();
    await nextTurn();
  }

  /** What has changed since the last call, or undefined if anything may have. */
  take(): Set<string> | undefined {
    const paths = this.#isReliable && this.#events < MAX_EVENTS ? this.#paths : undefined;
    this.#paths = new Set();
    this.#events = 0;
    return paths;
  }

  close(): void {
    this.#isReliable = false;
    for (const path of this.#watchers.keys()) this.leave(path);
  }
}
