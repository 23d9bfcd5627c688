/** While a call may be writing, a file says how long Milepost lived. What changed after that is not the call's doing. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { replaceUnsynced } from "../system/files.ts";

const BEAT_MS = 100;

const fileIn = (dir: string) => join(dir, "alive");

/** Returns the function that stops it. */
export function startHeartbeat(dir: string): () => void {
  const timer = setInterval(() => {
    try {
      replaceUnsynced(fileIn(dir), String(Date.now()), `${fileIn(dir)}.draft`);
    } catch {
      // A missed beat only leaves more in doubt.
    }
  }, BEAT_MS).unref();
  return () => clearInterval(timer);
}

export function lastBeatMs(dir: string): number {
  try {
    return Number(readFileSync(fileIn(dir), "utf8")) || 0;
  } catch {
    return 0;
  }
}
