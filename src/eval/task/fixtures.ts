import { existsSync } from "node:fs";
import { chmod, cp, mkdir, readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { codeOf, UsageError } from "../../errors.ts";
import { removeFolder, walk } from "../folders.ts";
import type { TaskModules, TrialPaths } from "./modules.ts";
import type { Task } from "./task.ts";

/** The fixtures, `in/` and `out/`. No hook runs. */
export async function createWorkspace(task: Task, workspace: string): Promise<void> {
  await copyFixtures(task, workspace);
  await addInAndOut(workspace);
}

/**
 * The workspace as a harness first finds it. With no fixtures, a hook may count on `in/` and `out/`, or want the folder
 * empty, as `git clone` does. Its source tells which to try first, and if it fails it gets the other.
 */
export async function prepareWorkspace(task: Task, modules: TaskModules, paths: TrialPaths, seed: number) {
  const prepare = async (leavesEmpty: boolean) => {
    await (leavesEmpty ? copyFixtures : createWorkspace)(task, paths.workspace);
    await modules.prepare(paths, seed);
    await addInAndOut(paths.workspace);
  };
  if (task.hooks === undefined || (await readdir(task.fixturesDir).catch(() => [])).length > 0) return prepare(false);
  const clones = /\bclone/i.test(await readFile(task.hooks, "utf8"));
  await prepare(clones).catch(async (error) => {
    // EEXIST: it copied a file to a folder that was not there, and so made a file of that name.
    if (!(error instanceof UsageError) && codeOf(error) !== "EEXIST") throw error;
    await modules.cleanUp();
    await removeFolder(paths.sandbox);
    await prepare(!clones).catch(() => Promise.reject(error));
  });
}

async function copyFixtures(task: Task, workspace: string): Promise<void> {
  await mkdir(workspace, { recursive: true });
  if (!existsSync(task.fixturesDir)) return;
  await layOver(task.fixturesDir, workspace);
  // Some published tasks send the agent, and their oracle, to the folder itself.
  const isNamed = task.prompts.some(({ text }) => /(?<![\w/.-])fixtures\//.test(text));
  if (isNamed && !existsSync(join(workspace, "fixtures"))) await layOver(task.fixturesDir, join(workspace, "fixtures"));
}

async function addInAndOut(workspace: string): Promise<void> {
  for (const name of ["in", "out"]) await mkdir(join(workspace, name), { recursive: true });
}

/** Links are followed, since their targets are out of the harness's sight. Folders of a read-only task become writable. */
export async function layOver(folder: string, workspace: string): Promise<void> {
  await cp(folder, workspace, { recursive: true, dereference: true, preserveTimestamps: true });
  for await (const { path, kind } of walk(workspace)) {
    if (kind === "folder") await chmod(path, (await stat(path)).mode | 0o700);
  }
}
