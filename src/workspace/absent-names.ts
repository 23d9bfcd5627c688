import { basename, isAbsolute, join } from "node:path";
import { entryAt } from "../system/files.ts";
import { endsInName, fileNamesIn } from "../text/file-names.ts";
import { folded } from "../text/plain.ts";
import { readable } from "./list.ts";
import { Tree } from "./tree.ts";
import type { Workspace } from "./workspace.ts";

const MAX_SEARCHED = 10_000;
const SUBTASK_RECORD = /^subtask_\w+\.md$/;

/** Whether there is a file or folder at exactly this path, where tools may read it. */
export function exists(workspace: Workspace, path: string): boolean {
  return readable(workspace, path) !== undefined;
}

/** A goal calls the records by their usual names, wherever this run keeps them, unless the user has a file of that name. */
export function namesRecord({ root, reserved }: Workspace, name: string): boolean {
  const isNamed = (record: string) => {
    const usual = join(root, basename(record));
    return `${name}/`.startsWith(`${basename(record)}/`) && (record === usual || !entryAt(usual));
  };
  return SUBTASK_RECORD.test(name) || reserved.some(isNamed);
}

/**
 * Whether a name from a text may stand for the file at `path`: in any letter case, without its folders, as the last
 * word of a name with spaces, or with words of the sentence stuck to its front.
 */
function mayMean(name: string, path: string): boolean {
  const [said, real] = [folded(name), folded(path)];
  return endsInName(real, said) || (endsInName(said, real) && !said.endsWith(`/${real}`));
}

/**
 * The {@link fileNamesIn} a text that nothing in the workspace answers to (see {@link mayMean}), less Milepost's own
 * records. `inputs` are files known to be there, such as those at the run's start; the workspace is searched as well.
 * Whether an absent name is an input, an output or no file at all is for a model to say.
 */
export function absentNames(text: string, workspace: Workspace, inputs: string[]): string[] {
  const notAmong = (paths: string[]) => (name: string) => !paths.some((path) => mayMean(name, path));
  // Commands can read more than tools can, and the user may have opened other folders.
  const isElsewhere = (name: string) =>
    [...(isAbsolute(name) ? ["/"] : []), ...workspace.allowRead, ...workspace.allowWrite].some((folder) =>
      entryAt(join(folder, name)),
    );
  const unknown = fileNamesIn(text)
    .filter((name) => !namesRecord(workspace, name) && !exists(workspace, name) && !isElsewhere(name))
    .filter(notAmong(inputs));
  if (unknown.length === 0) return [];
  const tree = new Tree({ ...workspace, allowWrite: [] }, undefined, MAX_SEARCHED);
  tree.scan();
  const entries = [...tree.stamps];
  // In a workspace too large to look through, a name may be anywhere.
  if (entries.some(([, { closed }]) => closed === "too many files")) return [];
  return unknown.filter(notAmong(entries.filter(([, { kind }]) => kind !== "folder").map(([path]) => path)));
}
