/** Under `npx` or in a virtual environment, the PATH leads into the workspace, where a model can put any program. */
import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";

const distrusted = new Set<string>();

/** Names real paths of folders that a model can write. They stay distrusted for the life of the process. */
export function distrust(folders: string[]): void {
  for (const folder of folders) distrusted.add(join(folder, sep));
}

/** Whether something exists, and neither its name nor its target lies where a model can write. */
export function isTrusted(path: string): boolean {
  try {
    const names = [path, realpathSync(path)].map((each) => join(each, sep));
    return isAbsolute(path) && ![...distrusted].some((folder) => names.some((name) => name.startsWith(folder)));
  } catch {
    return false;
  }
}

/** The folders of the PATH from which a program may be run outside the sandbox. */
export const trustedPath = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(isTrusted);
