/** The settings that only the user may change: Milepost's, and git's. */
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { configFolder } from "../system/config-folder.ts";
import { dotGitFor, gitControls, namedControls } from "./git/controls.ts";
import { type Guard, SETTINGS_FILE } from "./guarded.ts";
import { isWithin, realPath } from "./paths.ts";
import type { Environment } from "./process/run.ts";

interface Writable {
  root: string;
  allowWrite: string[];
}

/** These matter when the workspace is the home folder, or holds it. */
function usersOwn(env: Environment): Guard[] {
  const folder = configFolder(env);
  return [
    { path: folder, placeholder: { folder: true } },
    { path: join(dirname(folder), "git"), placeholder: { folder: true } },
    { path: join(env.HOME || homedir(), ".gitconfig"), placeholder: "" },
  ];
}

/** Those that lie where a run may write. `nested` has the `.git` of further repositories. */
export function settingsGuards({ root, allowWrite }: Writable, env: Environment, nested: string[] = []): Guard[] {
  const writable = [root, ...allowWrite];
  const repositories = [...new Set([...writable.flatMap((folder) => dotGitFor(folder) ?? []), ...nested])];
  const guards = [
    { path: join(root, SETTINGS_FILE), placeholder: "" },
    ...usersOwn(env),
    ...repositories.flatMap((dotGit) => [...gitControls(dotGit), ...namedControls(dotGit, root)]),
  ];
  // A folder that the user has opened stays open.
  const isInside = (path: string) => writable.some((dir) => isWithin(dir, path)) && !writable.includes(path);
  return guards.filter(({ path }) => isInside(path) || isInside(realPath(path)));
}
