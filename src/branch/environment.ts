/** The user's variables, made to lead to a worktree where they led to the user's own files. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { isFile, targetAt } from "../system/files.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import { type Environment, runProcess } from "../workspace/process/run.ts";
import { findProgram } from "../workspace/sandbox/sandbox.ts";
import { type Lending, rehomed } from "./copies.ts";

const LEADS_TO_CODE = /^(\w*PATH|VIRTUAL_ENV|PWD)$/;
const PYTHON_LIMIT_MS = 30_000;

/** The user's own copy. `packages` are folders of installed packages, from `top`. */
interface Project {
  top: string;
  root: string;
  packages: string[];
}

const namesIn = (folder: string) => (targetAt(folder)?.isDirectory() ? readdirSync(folder) : []);

/** What a `.pth` file adds to the path, or what holds the packages that setuptools' finder maps. */
function importRoots(file: string): string[] {
  if (file.endsWith(".pth")) return readFileSync(file, "utf8").split(/\r?\n/);
  if (!/^__editable__.*\.py$/.test(basename(file))) return [];
  const mapping = /^MAPPING\b.*/m.exec(readFileSync(file, "utf8"))?.[0] ?? "";
  return [...mapping.matchAll(/: '([^']+)'/g)].map(([, path = ""]) => dirname(path));
}

/** It is asked, because it may be a shim, such as pyenv's, that picks a Python by the folder. */
async function pathOfPython(env: Environment, { top, root }: Project): Promise<string[]> {
  const python = findProgram("python3", env);
  if (!python || isWithin(top, python)) return [];
  const argv = [python, "-B", "-c", "import sys; print('', *sys.path, sep='\\n')"];
  const { output } = await runProcess(argv, { cwd: root, env, timeoutMs: PYTHON_LIMIT_MS });
  return output.split("\n").filter(isAbsolute);
}

/** A virtual environment that is only linked into the project has scripts that start it where it really is. */
function linkedLibraries({ top, packages }: Project): string[] {
  const libraries = packages.map((path) => realPath(join(top, path, "lib"))).filter((path) => !isWithin(top, path));
  return libraries.flatMap((library) => namesIn(library).map((name) => join(library, name, "site-packages")));
}

/** The project's folders that a Python from outside it imports, such as Conda's or Poetry's with an editable install. */
export async function editableRoots(env: Environment, project: Project): Promise<string[]> {
  const folders = [...(await pathOfPython(env, project)), ...linkedLibraries(project)].filter((path) =>
    path.endsWith("-packages"),
  );
  const files = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))).filter(isFile);
  const roots = files
    .flatMap(importRoots)
    .filter(isAbsolute)
    .map((path) => realPath(path));
  return [...new Set(roots)].filter((path) => isWithin(project.top, path));
}

/** Of the user's environment. */
export function rehomedVariables(env: Environment, lending: Lending): Environment {
  const paths = Object.entries(env).filter(([name]) => LEADS_TO_CODE.test(name));
  return { ...env, ...allRehomed(Object.fromEntries(paths), lending) };
}

/** The variables that commands are passed, with `roots` first on Python's path. */
export function passedIn(passed: Environment, roots: string[], lending: Lending): Environment {
  const PYTHONPATH = [...roots, ...(passed.PYTHONPATH ? [passed.PYTHONPATH] : [])].join(delimiter);
  return allRehomed({ ...passed, ...(PYTHONPATH && { PYTHONPATH }) }, lending);
}

function allRehomed(env: Environment, lending: Lending): Environment {
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && rehomed(value, lending)]));
}
