import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { entryAt } from "../../system/files.ts";
import { credentialsIn } from "../../workspace/guarded.ts";
import { isWithin, realPath } from "../../workspace/paths.ts";
import type { Environment } from "../../workspace/process/run.ts";
import { certificatesIn } from "../../workspace/sandbox/environment.ts";
import { toolchainsOn } from "../../workspace/sandbox/toolchains.ts";
import { isResultsFolder, walk } from "../folders.ts";
import { ancestorsOf, packagePath } from "../package.ts";
import { isTaskFolder } from "../task/task.ts";

/** What a harness may see. The sandbox shows only what is listed, and the secrets stay hidden even inside that. */

/** The real paths that hold answers: tasks and their neighbours, their git history, and results old and new. */
export function secretsOf(taskDirs: string[], out: string): string[] {
  const tasks = [...taskDirs, packagePath("tasks")];
  const parents = [...new Set([...taskDirs, out].map((dir) => dirname(dir)))];
  const neighbours = parents.filter((dir) => !isTooWide(dir)).flatMap(secretsIn);
  const histories = [...new Set(tasks.flatMap(ancestorsOf))].map((dir) => join(dir, ".git"));
  const rubrics = taskDirs.map((dir) => join(dir, "../../grading/default_rubric.py"));
  const all = [...tasks, out, ...neighbours, ...histories, ...rubrics];
  return [...new Set(all.filter((path) => entryAt(path)).map(realPath))];
}

function secretsIn(dir: string): string[] {
  try {
    const isEnvFile = (path: string) => /^\.env(\.|$)/.test(basename(path)) && entryAt(path)?.isFile();
    const paths = readdirSync(dir).map((name) => join(dir, name));
    return paths.filter((path) => isEnvFile(path) || isTaskFolder(path) || isResultsFolder(path));
  } catch {
    return [];
  }
}

interface Needs {
  program: string;
  /** Words of its settings that may be the paths of its scripts or their folders. */
  named: string[];
  /** Its `read` list: shown even where it would be a secret. */
  read: string[];
}

export function sightOf({ program, named, read }: Needs, secrets: string[], env: Environment) {
  const home = env.HOME || homedir();
  const path = [env.PATH, dirname(program), dirname(realPath(program)), dirname(process.execPath)].join(delimiter);
  const toolchains = toolchainsOn({ ...env, PATH: path }, home);
  const own = named.filter((word) => isAbsolute(word) && entryAt(word)).map((word) => withItsFolder(word, home));
  const packages = own.flatMap((dir) => ancestorsOf(join(dir, "script")));
  const wanted = [
    ...toolchains.readable,
    ...certificatesIn(env),
    ...own.filter((dir) => !isTooWide(dir, home)),
    ...packages.flatMap((dir) => [join(dir, "node_modules"), join(dir, "package.json")]),
  ];
  const folders = [...own, dirname(program)].filter((dir) => !isTooWide(dir, home));
  return {
    readable: [program, ...read, ...wanted.filter((one) => entryAt(one) && !isSecret(one, secrets))],
    hidden: [...secrets, ...[...new Set(folders)].flatMap(secretsIn), ...credentialsIn(realPath(home))],
    env: toolchains.env,
  };
}

/** A script may load what lies beside it. */
function withItsFolder(path: string, home: string): string {
  return entryAt(realPath(path))?.isFile() && !isTooWide(dirname(path), home) ? dirname(path) : path;
}

function isTooWide(path: string, home = homedir()): boolean {
  const real = realPath(path);
  const holdsEverything = [home, tmpdir(), "/tmp", "/var/run"].some((wide) => isWithin(real, realPath(wide)));
  return holdsEverything || ["/proc", "/dev", "/run", "/var/run"].some((system) => isWithin(system, real));
}

export function isSecret(path: string, secrets: string[]): boolean {
  const real = realPath(path);
  return secrets.some((secret) => isWithin(secret, real));
}

/** A hook may make a temporary folder for the agent, and hand its path over as a variable. */
export function temporaryPathsIn(variables: Record<string, string>, secrets: string[]): string[] {
  return Object.values(variables).filter(
    (value) =>
      isAbsolute(value) &&
      entryAt(value) &&
      isWithin(realPath(tmpdir()), realPath(value)) &&
      !isTooWide(value) &&
      !isSecret(value, secrets),
  );
}

/**
 * A harness cannot read the reference solution, but it could leave a link to it for the grader to follow. Removes
 * such links from its folder, and returns their paths.
 */
export async function removeLinksToSecrets(sandbox: string, secrets: string[]): Promise<string[]> {
  const removed: string[] = [];
  for await (const { path, kind } of walk(sandbox)) {
    if (kind === "link" && leadsToSecret(path, sandbox, secrets)) removed.push(path);
  }
  for (const path of removed) await rm(path);
  return removed;
}

function leadsToSecret(link: string, sandbox: string, secrets: string[]): boolean {
  try {
    return !isWithin(sandbox, realPath(link)) && isSecret(link, secrets);
  } catch {
    // A loop of links leads nowhere.
    return false;
  }
}
