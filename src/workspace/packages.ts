import { basename, join } from "node:path";
import { entryAt } from "../system/files.ts";

export type PackagesKind = "node" | "python";

/** Whose installed packages a folder holds, if it is a `node_modules` or a virtual environment. */
export function packagesKind(folder: string): PackagesKind | undefined {
  if (basename(folder) === "node_modules") return "node";
  return entryAt(join(folder, "pyvenv.cfg")) ? "python" : undefined;
}
