import { firstFew } from "../text/amounts.ts";
import { brief } from "../text/clip.ts";

const MAX_NAMED = 8;
const MAX_NAME_CHARS = 120;

export interface ChangedFile {
  /** Relative to the workspace. */
  path: string;
  how: "created" | "changed" | "deleted";
}

/** What became of the workspace's files while a command ran. */
export interface FileEffects {
  changed: ChangedFile[];
  /** These changed too, but another worker's command or tool was running and may have done it. */
  unsure: string[];
  /** Folders that hold too many files to look into. */
  unwatched?: string[];
}

function some(paths: string[]): string {
  const names = paths.map((path) => brief(path, MAX_NAME_CHARS));
  return firstFew(names, MAX_NAMED);
}

/** The closing line of a shell result, such as `[Files: created a.txt; deleted b.txt.]` or `[Files: none changed.]`. */
export function changesLine({ changed, unsure, unwatched = [] }: FileEffects): string {
  const clauses = (["created", "changed", "deleted"] as const).flatMap((how) => {
    const paths = changed.filter((file) => file.how === how).map(({ path }) => path);
    return paths.length > 0 ? [`${how} ${some(paths)}`] : [];
  });
  if (unsure.length > 0) clauses.push(`cannot tell whether this command or another worker changed ${some(unsure)}`);
  if (unwatched.length > 0) clauses.push(`cannot tell for what is in ${some(unwatched)}`);
  return `[Files: ${clauses.join("; ") || "none changed"}.]`;
}

/** A shell result without its {@link changesLine}. Any other text stays as it is. */
export function withoutChangesLine(output: string): string {
  const start = output.lastIndexOf("\n");
  return output.startsWith("[Files: ", start + 1) && output.endsWith(".]")
    ? output.slice(0, Math.max(0, start))
    : output;
}
