import { createHash } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { isFile, targetAt } from "../../system/files.ts";
import { hashBytes, hashStream } from "../../system/hash.ts";
import { readDataFile, readTextFile, scalarText } from "../data-file.ts";
import { isResultsFolder } from "../folders.ts";
import { packagePath } from "../package.ts";

/** Node's timers count to 24 days. */
const seconds = z.coerce.number().positive().max(2_000_000);

const taskFileSchema = z.looseObject({
  task_id: scalarText.pipe(z.string().min(1)).optional(),
  title: scalarText.optional(),
  prompt_file: z.string().default("prompt.txt"),
  prompt_files: z.array(z.string()).default([]),
  fixtures_dir: z.string().default("fixtures"),
  oracle_module: z.string().optional(),
  graders: z.record(z.string(), z.string()).default({}),
  hooks_module: z.string().optional(),
  solution_module: z.string().optional(),
  shared_dirs: z.array(z.string()).default([]),
  timeout_sec: seconds.default(600),
  module_timeout_sec: seconds.optional(),
  outcome_llm_weight: z.coerce.number().min(0).max(1).optional().catch(undefined),
  tags: z.unknown().default([]),
});

export type Task = Awaited<ReturnType<typeof loadTask>>;

const TAG_PREFIX = "tag:";
const MIN_MODULE_SECONDS = 60;
const MODULE_ENDINGS = [".py", ".ts", ".mts", ".mjs", ".js"];

export function isTaskFolder(dir: string): boolean {
  return existsSync(join(dir, "task.yaml"));
}

/** Each name is a task folder, a folder of them, a built-in task or `tag:NAME`. A task named twice is loaded once. */
export async function findTasks(names: string[]): Promise<Task[]> {
  const tasks = new Map<string, Task>();
  for (const name of names) {
    for (const dir of await taskFolders(name)) {
      const task = await loadTask(await realpath(dir));
      const twin = tasks.get(task.id);
      if (twin && twin.dir !== task.dir) {
        throw new UsageError(`${twin.dir} and ${task.dir} both have the task_id "${task.id}". Change one.`);
      }
      tasks.set(task.id, task);
    }
  }
  return [...tasks.values()];
}

export async function findTask(name: string): Promise<Task> {
  const [task, ...others] = await findTasks([name]);
  if (task === undefined || others.length > 0) throw new UsageError(`${name} holds several tasks. Name one of them.`);
  return task;
}

/** The name of the grader that gives the outcome. */
export function chooseGrader(task: Task, wanted: string | undefined): string {
  if (wanted === undefined || task.graders.has(wanted)) return wanted ?? task.defaultGrader;
  throw new UsageError(
    `The task ${task.id} has no grader "${wanted}". It has: ${[...task.graders.keys()].join(", ")}.`,
  );
}

async function taskFolders(name: string): Promise<string[]> {
  if (name.startsWith(TAG_PREFIX)) return builtInTagged(name.slice(TAG_PREFIX.length));
  const dir = basename(name) === "task.yaml" ? dirname(name) : name;
  if (isTaskFolder(dir)) return [dir];
  const builtIn = await tasksIn(packagePath("tasks"));
  const named = builtIn.filter((folder) => basename(folder) === name);
  const found = named.length > 0 ? named : await tasksIn(dir);
  if (found.length > 0) return found;
  const names = builtIn.map((folder) => basename(folder)).join(", ");
  throw new UsageError(`No task at "${name}". Name a folder with a task.yaml, a folder of those, or one of: ${names}.`);
}

async function builtInTagged(tag: string): Promise<string[]> {
  const known = new Set<unknown>();
  const found: string[] = [];
  for (const dir of await tasksIn(packagePath("tasks"))) {
    const tags = [(await readDataFile(join(dir, "task.yaml"), taskFileSchema)).tags].flat();
    for (const one of tags) known.add(one);
    if (tags.includes(tag)) found.push(dir);
  }
  if (found.length > 0) return found;
  throw new UsageError(`No built-in task has the tag "${tag}". The tags are: ${[...known].sort().join(", ")}.`);
}

async function tasksIn(dir: string): Promise<string[]> {
  const names = await readdir(dir).catch(() => []);
  return names
    .filter((name) => !name.startsWith("."))
    .sort()
    .map((name) => join(dir, name))
    .filter(isTaskFolder);
}

async function loadTask(dir: string) {
  const file = await readDataFile(join(dir, "task.yaml"), taskFileSchema);
  const id = file.task_id ?? basename(dir);
  const title = file.title ?? id;
  const present = (stem: string) => MODULE_ENDINGS.map((end) => stem + end).find((name) => existsSync(join(dir, name)));
  const oracle = file.oracle_module ?? present("oracle_grade") ?? "oracle_grade.py";
  const hooks = file.hooks_module ?? present("hooks") ?? "hooks.py";
  const rubric = present("llm_rubric");
  const [first = ["oracle", oracle] as const, ...others] = Object.entries(file.graders);
  const promptNames = file.prompt_files.length > 0 ? file.prompt_files : [file.prompt_file];
  return {
    id,
    title,
    dir,
    /** What finds it again from any folder: a built-in name or an absolute path. */
    source: dirname(dir) === packagePath("tasks") ? basename(dir) : dir,
    /** Of every file in its folder and its `shared_dirs`. */
    hash: await hashTask(dir, file.shared_dirs),
    /** One for each round, not yet rendered. */
    prompts: await Promise.all(promptNames.map((name) => readPrompt(dir, name))),
    fixturesDir: resolve(dir, file.fixtures_dir),
    /** Module paths by name. */
    graders: new Map([first, ...others].map(([name, module]) => [name, resolve(dir, module)])),
    defaultGrader: first[0],
    hooks: hooks !== "" && existsSync(resolve(dir, hooks)) ? resolve(dir, hooks) : undefined,
    rubric: rubric && join(dir, rubric),
    /** A script in place of `solution/`. */
    solver: file.solution_module && resolve(dir, file.solution_module),
    roundTimeoutMs: file.timeout_sec * 1000,
    /** For each call of a hook or a grader. */
    moduleTimeoutMs: (file.module_timeout_sec ?? Math.max(file.timeout_sec, MIN_MODULE_SECONDS)) * 1000,
    /** `context.task`, as hooks see it. */
    attributes: { ...file, task_id: id, title, oracle_module: oracle, hooks_module: hooks, task_dir: dir },
  };
}

async function readPrompt(dir: string, name: string): Promise<{ name: string; text: string }> {
  const path = resolve(dir, name);
  if (!isFile(path)) {
    throw new UsageError(`The prompt ${path} is missing. Write it, or name another in task.yaml.`);
  }
  return { name, text: await readTextFile(path) };
}

async function hashTask(dir: string, sharedDirs: string[]): Promise<string> {
  let hash = await hashFolder(dir);
  for (const shared of sharedDirs.map((name) => resolve(dir, name))) {
    if (!targetAt(shared)?.isDirectory()) {
      throw new UsageError(`${shared} is not a folder. Restore it, or take it out of shared_dirs in task.yaml.`);
    }
    hash = hashBytes(hash + (await hashFolder(shared)));
  }
  return hash;
}

/** What tools leave in a folder without changing the task. */
const LITTER = /^(__pycache__|\.pytest_cache|\.git|\.DS_Store|node_modules)$/;

async function hashFolder(dir: string, above: string[] = []): Promise<string> {
  const hash = createHash("sha256");
  const real = await realpath(dir);
  // A results folder may lie in the task's own, and a link may lead back up.
  if (above.includes(real) || isResultsFolder(dir)) return "";
  for (const name of (await readdir(dir)).sort()) {
    const path = join(dir, name);
    const isHookLog = above.length === 0 && name.endsWith(".log");
    const info = LITTER.test(name) || isHookLog ? undefined : await stat(path).catch(() => undefined);
    const part = info?.isDirectory()
      ? await hashFolder(path, [...above, real])
      : info?.isFile() && (await hashStream(createReadStream(path)));
    if (part) hash.update(`${name}\0${part}\0`);
  }
  return hash.digest("hex");
}
