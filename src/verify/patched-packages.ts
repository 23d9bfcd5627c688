/**
 * Installed packages are outside the record of changes. An install writes all of a package's files, so one that has
 * files from before a moment and from after it was edited where it lies.
 */
import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { entryAt } from "../system/files.ts";
import { packagesKind } from "../workspace/packages.ts";

/** Tools keep their caches in hidden folders, and Python in this one. */
const isCache = (name: string) => name.startsWith(".") || name === "__pycache__";

/** Paths, relative to `root`, of the files that were edited since `sinceMs`. Links are not followed. */
export async function patchedPackageFiles(root: string, sinceMs: number): Promise<string[]> {
  const patched: string[] = [];
  const entriesOf = (folder: string) => readdir(join(root, folder), { withFileTypes: true }).catch((): Dirent[] => []);
  const foldersIn = async (folder: string) =>
    (await entriesOf(folder)).filter((entry) => entry.isDirectory()).map(({ name }) => name);

  async function filesOf(folder: string): Promise<string[]> {
    const found: string[][] = [];
    for (const entry of await entriesOf(folder)) {
      const path = `${folder}/${entry.name}`;
      if (entry.isFile()) found.push([path]);
      else if (!entry.isDirectory() || isCache(entry.name)) continue;
      else if (entry.name === "node_modules") await lookAtPackagesIn(path);
      else found.push(await filesOf(path));
    }
    return found.flat();
  }

  async function lookAtPackagesIn(folder: string): Promise<void> {
    for (const name of await foldersIn(folder)) {
      const path = `${folder}/${name}`;
      if (name.startsWith("@") || name === ".pnpm") await lookAtPackagesIn(path);
      else if (!isCache(name)) {
        const files = await filesOf(path);
        const newer = files.filter((file) => (entryAt(join(root, file))?.mtimeMs ?? 0) > sinceMs);
        if (newer.length < files.length) for (const file of newer) patched.push(file);
      }
    }
  }

  for (const name of await foldersIn(".")) {
    const kind = packagesKind(join(root, name));
    if (kind === "node") await lookAtPackagesIn(name);
    else if (kind === "python")
      for (const python of await foldersIn(`${name}/lib`))
        await lookAtPackagesIn(`${name}/lib/${python}/site-packages`);
  }
  return patched.sort();
}
