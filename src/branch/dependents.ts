/**
 * Node looks for a package's dependencies from where it really lies. So a link to one that needs a package of the
 * project's own, such as a plugin, would lead back to the code of the copy that lent it.
 */
import { readdirSync, readFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { entryAt } from "../system/files.ts";
import { isWithin, realPath } from "../workspace/paths.ts";

function packagesIn(modules: string): string[] {
  const isScope = (name: string) => name.startsWith("@") && entryAt(join(modules, name))?.isDirectory();
  return readdirSync(modules).flatMap((name) =>
    isScope(name) ? readdirSync(join(modules, name)).map((each) => `${name}/${each}`) : name,
  );
}

function needsOf(folder: string): string[] {
  try {
    const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    return Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies, ...manifest.peerDependencies });
  } catch {
    return [];
  }
}

/** The names in a `node_modules` of the packages that are part of the project at `top`, and of all that need them. */
export function dependentsIn(modules: string, top: string): Set<string> {
  const names = packagesIn(modules);
  function isOwn(name: string): boolean {
    if (!entryAt(join(modules, name))?.isSymbolicLink()) return false;
    const real = realPath(join(modules, name));
    return isWithin(top, real) && !relative(top, real).split(sep).includes("node_modules");
  }
  const found = new Set(names.filter(isOwn));
  if (found.size === 0) return found;
  const needs = names.map((name) => ({ name, needed: needsOf(join(modules, name)) }));
  for (const each of found) for (const { name, needed } of needs) if (needed.includes(each)) found.add(name);
  return found;
}
