/** Paths as the user would type them in the folder where they are. */
import { relative } from "node:path";
import type { Whereabouts } from "../records/next-steps.ts";
import type { Place } from "../runs/index.ts";

export function shortPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith("..") ? path : near || ".";
}

export function whereaboutsOf({ workspace, stateDir }: Place): Whereabouts {
  const near = shortPath(workspace);
  return { workspace: near === "." ? undefined : near, stateDir: stateDir && shortPath(stateDir) };
}
