import { randomBytes } from "node:crypto";
import { link, mkdir, readdir, realpath, rename, rm } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { writeWhole } from "../../system/files.ts";
import { hashBytes, hashJson } from "../../system/hash.ts";
import { removeFolder } from "../folders.ts";
import { type Grade, isVoid, type Trial } from "./result.ts";
import { latestGradeNumber, readTrial, resultsLayout, trialLayout } from "./store.ts";

/** Every change to a results folder is one rename or link, so any number of processes may share it, and die. */

/** Returns its real path. Removes the attempts of this machine's processes that have died. */
export async function openResults(out: string): Promise<string> {
  const { trials, attempts } = resultsLayout(out);
  try {
    for (const dir of [trials, attempts]) await mkdir(dir, { recursive: true });
  } catch (error) {
    throw new UsageError(`Results cannot be kept in ${out} (${messageOf(error)}). Name another folder with --out.`);
  }
  for (const name of await readdir(attempts)) {
    const [host, pid] = name.split("-");
    // A dying process may still be writing there; the next run will try again.
    if (host === hostTag() && !isRunning(Number(pid))) await removeFolder(join(attempts, name)).catch(() => {});
  }
  return realpath(out);
}

/** Runs `work` in a new folder of its own, and removes the folder unless it was published. */
export async function inAttempt<T>(out: string, work: (dir: string) => Promise<T>): Promise<T> {
  const dir = join(resultsLayout(out).attempts, `${hostTag()}-${process.pid}-${randomBytes(3).toString("hex")}`);
  await mkdir(dir);
  try {
    return await work(dir);
  } finally {
    await removeFolder(dir);
  }
}

/** Whether a stored trial answers the question that `hash` stands for. */
export function isCurrent(trial: Trial, hash: string): boolean {
  return trial.run.hash === hash && !isVoid(trial);
}

/**
 * Makes an attempt the trial's one result, and returns that result. If another attempt got there first, that one
 * stays. An error, or a result of other settings, is moved to `superseded/`.
 */
export async function publish(out: string, attempt: Trial, name: string): Promise<Trial> {
  const { trials, superseded } = resultsLayout(out);
  const dir = join(trials, name);
  const taken = new Set<string>();
  while (!(await moveFolder(attempt.dir, dir))) {
    const existing = await readTrial(dir);
    if (existing === undefined) continue;
    if (isCurrent(existing, attempt.run.hash)) return existing;
    // Named for the result that was read: if another process has replaced that one since, the name is taken, and the
    // newer result stays. A name that is taken twice over belongs to a copy.
    let place = join(superseded, `${name}.${hashJson([existing.run]).slice(0, 12)}`);
    while (taken.has(place)) place += "+";
    taken.add(place);
    await mkdir(superseded, { recursive: true });
    await moveFolder(dir, place).catch((error) => {
      if (codeOf(error) !== "ENOENT") throw error;
    });
  }
  return { ...attempt, dir };
}

/** False if the place is taken. */
async function moveFolder(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (codeOf(error) === "ENOTEMPTY" || codeOf(error) === "EEXIST") return false;
    throw error;
  }
}

export async function writeJson(path: string, value: unknown): Promise<void> {
  await writeWhole(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Stores a grade under the next number. A link, unlike a rename, can never replace an earlier one. */
export async function addGrade(trialDir: string, grade: Grade): Promise<void> {
  const { grades } = trialLayout(trialDir);
  const draft = join(grades, `.${randomBytes(6).toString("hex")}`);
  await mkdir(grades, { recursive: true });
  await writeJson(draft, grade);
  for (let stored = false; !stored; ) {
    const path = join(grades, `${(await latestGradeNumber(trialDir)) + 1}.json`);
    stored = await link(draft, path).then(
      () => true,
      // Some file systems have no links.
      (error) => codeOf(error) !== "EEXIST" && rename(draft, path).then(() => true),
    );
  }
  await rm(draft, { force: true });
}

function hostTag(): string {
  return hashBytes(hostname()).slice(0, 6);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
