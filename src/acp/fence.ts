/**
 * An agent needs the user's home and network to sign in and to reach its model, so it cannot run in the commands'
 * sandbox. The fence leaves it all that, and takes away only what the proof rests on.
 */
import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { keyFiles } from "../journal/signature.ts";
import { configFolder } from "../system/config-folder.ts";
import { entryAt, isFile } from "../system/files.ts";
import { isPlaceholder } from "../workspace/guarded.ts";
import { settingsGuards } from "../workspace/guards.ts";
import { isWithin, realPath } from "../workspace/paths.ts";
import type { Environment } from "../workspace/process/run.ts";
import { protectedPaths } from "../workspace/protect.ts";
import { findProgram } from "../workspace/sandbox/sandbox.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { holdsHome } from "./obeyed.ts";

export interface Bounds {
  workspace: Workspace;
  /** False for a role that only looks. */
  mayWrite: boolean;
  /** The globs of `--protect`. */
  protect: string[];
  /** The agent's own settings in the workspace. */
  obeys?: string[];
  /** More folders that it may not write, though the workspace may lie in one. */
  offLimits?: string[] | undefined;
}

/** Gives the command line that runs `argv` within the bounds. */
export type Fence = (bounds: Bounds, argv: string[]) => string[];

/** In a process namespace of its own, an agent can neither signal Milepost nor leave a daemon behind. */
const OPEN = [
  ...["--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--die-with-parent", "--cap-drop", "ALL"],
  // Root needs this one to start the agent's own sandbox.
  ...(process.getuid?.() === 0 ? ["--cap-add", "CAP_SETFCAP"] : []),
];

/** From the top down. */
function foldersBetween(root: string, path: string): string[] {
  const folder = dirname(path);
  return folder !== root && isWithin(root, folder) ? [...foldersBetween(root, folder), folder] : [];
}

function mountsFor({ workspace, mayWrite, protect, obeys = [], offLimits = [] }: Bounds): string[] {
  const { root, stateDir, allowWrite } = workspace;
  const settings = settingsGuards(workspace, process.env).map(({ path }) => path);
  const protectedNow = protect.flatMap((glob) => protectedPaths(workspace, glob)).map((path) => resolve(root, path));
  const own = obeys.map((path) => resolve(root, path)).filter(isFile);
  // It keeps its sessions and its sign-in in the home folder.
  const closed = [...offLimits, ...(mayWrite ? [] : allowWrite)].filter((folder) => !holdsHome(folder));
  const fixed = [...closed, stateDir, configFolder(process.env), ...settings, ...own, ...protectedNow]
    .filter((path) => entryAt(path) && !isPlaceholder(entryAt(path)))
    .map(realPath);
  // A later mount hides an earlier one below it, and the workspace may lie in one of these.
  const [above, others] = [true, false].map((holds) => fixed.filter((path) => isWithin(path, root) === holds));
  const readOnly = (paths: string[] = []) => paths.flatMap((path) => ["--ro-bind-try", path, path]);
  // A mount point cannot be renamed, so a file cannot be swapped by moving the folder that holds it.
  const holders = mayWrite ? [...new Set(others?.flatMap((path) => foldersBetween(root, path)))] : [];
  const keys = keyFiles().filter((path) => entryAt(path));
  return [
    ...readOnly(above),
    ...[mayWrite ? "--bind" : "--ro-bind", root, root],
    ...holders.flatMap((path) => ["--bind", path, path]),
    ...readOnly(others),
    ...keys.flatMap((path) => ["--ro-bind", "/dev/null", realPath(path)]),
    ...["--chdir", root],
  ];
}

/** There is none where sandboxes cannot nest, as on macOS, since it would switch the agent's own off. */
export function findFence(env: Environment, root: string): Fence | undefined {
  const bwrap = process.platform === "linux" ? findProgram("bwrap", env, root) : undefined;
  if (!bwrap) return undefined;
  const nested = [bwrap, "--ro-bind", "/", "/", "--unshare-user", "--unshare-net", "/bin/sh", "-c", ":"];
  if (spawnSync(bwrap, [...OPEN, ...nested], { cwd: "/", env: {}, timeout: 30_000 }).status !== 0) return undefined;
  return (bounds, argv) => [bwrap, ...OPEN, ...mountsFor(bounds), "--", ...argv];
}
