import { getEventListeners } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { untilAborted } from "../../src/system/abort.ts";
import { writeWhole } from "../../src/system/files.ts";
import { deadline } from "../../src/system/timers.ts";
import { folderWith } from "../support/folders.ts";

test("a signal ends the wait for an action that ignores it, and then starts no other", async () => {
  const stop = new AbortController();
  const waiting = untilAborted(stop.signal, () => new Promise(() => {}));
  stop.abort("enough");
  await expect(waiting).rejects.toBe("enough");
  await expect(untilAborted(stop.signal, () => expect.unreachable())).rejects.toBe("enough");
});

test("a wait that is over leaves no listener on its signal", async () => {
  const { signal } = new AbortController();
  expect(await untilAborted(signal, () => 1)).toBe(1);
  expect(getEventListeners(signal, "abort")).toEqual([]);
});

test("a deadline beyond Node's longest timer does not fire at once", async () => {
  let fired = false;
  const callOff = deadline(2 ** 40, () => {
    fired = true;
  });
  await sleep(20);
  callOff();
  expect(fired).toBe(false);
});

test("a write that fails halfway leaves the old file, and no draft", async () => {
  const dir = await folderWith({ "a.txt": "old" });
  async function* torn() {
    yield "new";
    throw new Error("torn");
  }
  await expect(writeWhole(join(dir, "a.txt"), torn())).rejects.toThrow("torn");
  expect(readdirSync(dir)).toEqual(["a.txt"]);
  expect(readFileSync(join(dir, "a.txt"), "utf8")).toBe("old");
});
