import { posix } from "node:path";
import { sharedStart } from "../text/shared-start.ts";
import { spellingKey } from "./spelling.ts";
import type { Workspace } from "./workspace.ts";

const FILES_SEARCHED = 5000;
const MAX_NEAR = 5;

/** Whether one slip of the keys makes `a` into `b`: a letter added, lost or wrong, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  const same = sharedStart(a, b);
  const [x, y] = [a.slice(same), b.slice(same)];
  const swapped = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return swapped || x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1);
}

const stemOf = (path: string) => spellingKey(posix.parse(path).name).toLowerCase().replace(/[ _-]/g, "");

/** Files that may have been meant by a name that is not there, the likeliest first. */
export async function nearNames(workspace: Workspace, name: string): Promise<string[]> {
  const wanted = stemOf(name);
  const { paths } = await workspace.list(".", FILES_SEARCHED);
  const isNear = (stem: string) =>
    Math.min(stem.length, wanted.length) >= 4 &&
    (oneSlipApart(stem, wanted) || stem.includes(wanted) || wanted.includes(stem));
  const same = paths.filter((path) => stemOf(path) === wanted);
  return (same.length > 0 ? same : paths.filter((path) => isNear(stemOf(path)))).slice(0, MAX_NEAR);
}
