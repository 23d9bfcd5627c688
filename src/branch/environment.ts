/** The user's variables, made to lead to a worktree where they led to the user's own files. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { isFile, targetAt } from "../system/files.ts";
import { isWithin } from "../workspace/paths.ts";
import type { Environment } from "../workspace/process/run.ts";
import { findProgram } from "../workspace/sandbox/sandbox.ts";
import { type Lending, rehomed } from "./packages.ts";

const LEADS_TO_CODE = /^(\w*PATH|VIRTUAL_ENV|PWD)$/;

const namesIn = (folder: string) => (targetAt(folder)?.isDirectory() ? readdirSync(folder) : []);

/** What a `.pth` file adds to the path, or what holds the packages that setuptools' finder maps. */
function importRoots(file: string): string[] {
  if (file.endsWith(".pth")) return readFileSync(file, "utf8").split(/\r?\n/);
  if (!/^__editable__.*\.py$/.test(basename(file))) return [];
  const mapping = /^MAPPING\b.*/m.exec(readFileSync(file, "utf8"))?.[0] ?? "";
  return [...mapping.matchAll(/: '([^']+)'/g)].map(([, path = ""]) => dirname(path));
}

/** The project's folders that a Python from outside it imports, such as Conda's or Poetry's with an editable install. */
export function editableRoots(env: Environment, top: string): string[] {
  const python = findProgram("python3", env);
  if (!python || isWithin(top, python)) return [];
  const libraries = [join(python, "../../lib"), ...(env.HOME ? [join(env.HOME, ".local/lib")] : [])];
  const folders = libraries.flatMap((library) =>
    namesIn(library)
      .filter((name) => name.startsWith("python"))
      .map((name) => join(library, name, "site-packages")),
  );
  const files = folders.flatMap((folder) => namesIn(folder).map((name) => join(folder, name))).filter(isFile);
  return [...new Set(files.flatMap(importRoots))].filter((path) => isWithin(top, path));
}

export function rehomedVariables(env: Environment, lending: Lending): Environment {
  const entries = Object.entries(env);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, value && LEADS_TO_CODE.test(name) ? rehomed(value, lending) : value]),
  );
}

/** The variables that commands are passed, with those folders first on Python's path. */
export function withPythonPath(passed: Environment, roots: string[]): Environment {
  if (roots.length === 0) return passed;
  return { ...passed, PYTHONPATH: [...roots, ...(passed.PYTHONPATH ? [passed.PYTHONPATH] : [])].join(delimiter) };
}
