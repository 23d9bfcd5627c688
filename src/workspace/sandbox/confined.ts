import { cpSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { Refusal } from "../../errors.ts";
import { entryAt } from "../../system/files.ts";
import { credentialsIn, gitControls, OUTPUT_FOLDER, SETTINGS_FILE } from "../guarded.ts";
import { isWithin, realPath } from "../paths.ts";
import { type Environment, type ProcessResult, runProcess } from "../process/run.ts";
import type { Workspace } from "../workspace.ts";
import { certificatesIn, sandboxEnvironment } from "./environment.ts";
import type { SandboxSpec } from "./layers.ts";
import { mktempFolder } from "./mktemp.ts";
import type { Sandbox } from "./sandbox.ts";
import { toolchainsOn } from "./toolchains.ts";

/** Outside the workspace, so that searches and test runners do not wander into its caches. */
const HOME_INSIDE = "/run/milepost/home";
/** Setting up fails if a record is replaced at the instant it is mounted. The command has not started then. */
const SETUP_TRIES = 3;

export interface Confinement {
  workspace: Workspace;
  /** Holds the private home and the private `/tmp`. */
  homeDir: string;
  env: Environment;
  allowNet: boolean;
}

export interface CommandOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** Workspace-relative paths that this command may not change. */
  protect?: string[];
  /** The same, and the folders above them cannot be moved either. */
  fixed?: string[];
  /** Whose command it is, for the record of changes. */
  subtask?: string;
}

/** Runs a command line that sends its own errors to standard output, which leaves standard error to the sandbox. */
export type Runner = (argv: string[], limits: CommandOptions) => Promise<ProcessResult>;

export function confinedRunner(sandbox: Sandbox, confinement: Confinement): Runner {
  const { root } = confinement.workspace;
  const { spec: lasting, env } = lastingRules(sandbox, confinement);
  let running = 0;

  return async (argv, limits) => {
    const guarded = [
      ...guardedPaths(confinement.workspace),
      ...(limits.fixed ?? []).map((path) => resolve(root, path)),
    ];
    const absent = guarded.filter((path) => !entryAt(path) && lasting.writable.some((dir) => isWithin(dir, path)));
    const readOnly = [...guarded, ...(limits.protect ?? []).map((path) => resolve(root, path))];
    running++;
    try {
      const spec = withOutput(sandbox, confinement.workspace, withPinnedFolders({ ...lasting, readOnly }, guarded));
      const result = await runWrapped(() => sandbox.wrap(spec, argv), { cwd: root, env, ...limits });
      const made =
        result.ended === "aborted" ? [] : absent.filter((path) => entryAt(path) && isFreeOfLinks(dirname(path)));
      return { ...result, output: result.output + made.map((path) => setAside(path, confinement)).join("") };
    } finally {
      if (--running === 0) removeMountPoint(confinement.workspace);
    }
  };
}

type Rules = { spec: SandboxSpec; env: Environment };

export function lastingRules(sandbox: Sandbox, { workspace, homeDir, env, allowNet }: Confinement): Rules {
  const userHome = env.HOME || homedir();
  const [home, tmp] = [join(realPath(homeDir), "home"), join(realPath(homeDir), "tmp")];
  for (const folder of [home, tmp]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const toolchains = toolchainsOn(env, userHome, workspace.root);
  const granted = [workspace.root, ...workspace.allowWrite, ...workspace.allowRead];
  const isGranted = (path: string) => granted.some((folder) => isWithin(folder, realPath(path)));
  const sockets = [env.SSH_AUTH_SOCK, env.DOCKER_HOST?.replace("unix://", ""), "/var/run/docker.sock"];
  const secrets = [...credentialsIn(realPath(userHome)), ...sockets.filter((path) => path !== undefined)];
  const writable = [workspace.root, ...workspace.allowWrite];
  // A path below a writable folder is visible already, and a command could turn it into a link to anywhere.
  const isFixed = (path: string) => !writable.some((folder) => folder !== path && isWithin(folder, path));
  const readable = [...workspace.allowRead, ...toolchains.readable, ...(allowNet ? certificatesIn(env) : [])];
  const shims = sandbox.name === "Seatbelt" ? [mktempFolder(realPath(homeDir))] : [];
  const spec: SandboxSpec = {
    cwd: workspace.root,
    network: allowNet,
    readable: [...readable.filter(isFixed), ...shims],
    writable: writable.filter(isFixed),
    hidden: [
      workspace.stateDir,
      ...(isGranted(userHome) ? [] : [userHome]),
      ...secrets.filter((path) => path.startsWith("/") && !granted.includes(path)),
    ],
    aliases: [
      { source: home, target: HOME_INSIDE, writable: true },
      { source: tmp, target: "/tmp", writable: true },
    ],
  };
  const places =
    sandbox.name === "bubblewrap"
      ? { HOME: HOME_INSIDE, TMPDIR: "/tmp" }
      : { HOME: home, TMPDIR: tmp, PATH: [...shims, env.PATH ?? "/usr/bin:/bin"].join(":") };
  return {
    spec,
    env: { ...sandboxEnvironment(env, allowNet), ...toolchains.env, ...places, WORKSPACE: workspace.root },
  };
}

function guardedPaths({ root, reserved, stateDir }: Workspace): string[] {
  const records = reserved.filter((path) => !isWithin(stateDir, path));
  return [...records, join(root, SETTINGS_FILE), ...gitControls(join(root, ".git"))];
}

/** A mount point cannot be renamed, so a guarded file cannot be swapped by moving the folder that holds it. */
function withPinnedFolders(spec: SandboxSpec, guarded: string[]): SandboxSpec {
  const isInside = (path: string) => spec.writable.some((folder) => folder !== path && isWithin(folder, path));
  const foldersAbove = (path: string): string[] =>
    isInside(dirname(path)) ? [dirname(path), ...foldersAbove(dirname(path))] : [];
  const pinned = guarded.flatMap(foldersAbove).filter(isFreeOfLinks);
  return { ...spec, writable: [...spec.writable, ...pinned] };
}

function isFreeOfLinks(path: string): boolean {
  return entryAt(path) !== undefined && realPath(path) === path;
}

/** Shows saved output under the name that tools know it by, once there is any. */
function withOutput(sandbox: Sandbox, { root, stateDir }: Workspace, spec: SandboxSpec): SandboxSpec {
  const [source, target] = [join(stateDir, "output"), join(root, OUTPUT_FOLDER)];
  if (!entryAt(source) || readdirSync(source).length === 0) return spec;
  if (sandbox.name === "bubblewrap") {
    if (!entryAt(dirname(target))) mkdirSync(dirname(target));
    if (!entryAt(dirname(target))?.isDirectory()) return spec;
  }
  return {
    ...spec,
    hidden: [...(spec.hidden ?? []), dirname(target)],
    aliases: [...(spec.aliases ?? []), { source, target, writable: false }],
  };
}

/** With the state folder elsewhere, {@link withOutput} leaves an empty folder in the workspace. */
function removeMountPoint({ root, stateDir }: Workspace): void {
  const folder = dirname(join(root, OUTPUT_FOLDER));
  if (folder !== stateDir && entryAt(folder)?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
}

export async function runWrapped(
  wrap: () => string[],
  options: CommandOptions & { cwd: string; env: Environment },
): Promise<ProcessResult> {
  for (let tries = 1; ; tries++) {
    let spoke = false;
    const onOutput = (_: Buffer, stream: string) => {
      spoke ||= stream === "stdout";
    };
    const result = await runProcess(wrap(), { ...options, onOutput });
    if (spoke || result.exitCode !== 1 || !result.output.startsWith("bwrap: ")) return result;
    if (tries === SETUP_TRIES) throw new Refusal(`The sandbox could not be set up: ${result.output.trim()}`);
  }
}

/** Only what exists can be mounted read-only, so a guarded path that a command created is taken away afterwards. */
function setAside(path: string, { workspace, homeDir }: Confinement): string {
  const kept = join(homeDir, "refused", `${Date.now()}-${basename(path)}`);
  const entry = entryAt(path);
  if (entry?.isFile() || entry?.isDirectory()) cpSync(path, kept, { recursive: true, verbatimSymlinks: true });
  rmSync(path, { recursive: true, force: true });
  const reason = workspace.reserved.includes(path)
    ? "Milepost keeps that record itself, so you need not write it"
    : "only the user may change it";
  return `\n[${relative(workspace.root, path)} was removed: ${reason}.]`;
}
