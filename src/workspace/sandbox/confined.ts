import { closeSync, mkdirSync, openSync, readdirSync, rmdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import type { Writable } from "node:stream";
import { Refusal } from "../../errors.ts";
import { entryAt } from "../../system/files.ts";
import { credentialsIn, type Guard, isPlaceholder, OUTPUT_FOLDER, SETTINGS_FILE } from "../guarded.ts";
import { settingsGuards } from "../guards.ts";
import type { HostRules } from "../network/proxy.ts";
import { isWithin, realPath } from "../paths.ts";
import { type Environment, type ProcessResult, runProcess } from "../process/run.ts";
import type { Workspace } from "../workspace.ts";
import { AIDS_INSIDE, type Aids, aidsIn, SETTINGS_NOTE, withGitShim, writeAids } from "./aids.ts";
import { certificatesIn, sandboxEnvironment, withoutProxies } from "./environment.ts";
import { type GitAccess, gitAccess } from "./git-access.ts";
import type { SandboxSpec } from "./layers.ts";
import { mktempFolder } from "./mktemp.ts";
import { holdable, withPlaceholders } from "./placeholders.ts";
import type { Sandbox } from "./sandbox.ts";
import { toolchainsOn } from "./toolchains.ts";

/** Outside the workspace, so that searches and test runners do not wander into its caches. */
const HOME_INSIDE = "/run/milepost/home";
/** Setting up fails if a record is replaced at the instant it is mounted. The command has not started then. */
const SETUP_TRIES = 3;
/** What the bridge to the proxy needs to run. */
const NODE = [process.execPath, join(process.execPath, "../../lib")];

export interface Confinement {
  workspace: Workspace;
  /** Holds the private home and the private `/tmp`. */
  homeDir: string;
  env: Environment;
  /** Variables that commands get whatever their names. */
  passed?: Environment;
  /** Folders that commands do not see, though one above them may be read. */
  hidden?: string[];
  allowNet: boolean;
  /** If given, these hosts are all that commands can reach, whatever `allowNet` says. */
  hostRules?: HostRules;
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
  /** The `.git` of the user's repositories further down, whose settings are guarded like the workspace's own. */
  repositories?: string[];
  /** From `Shell.openLoopback`: the command shares that network. */
  loopback?: number;
  /** Sees the output as it comes. */
  onOutput?: (chunk: Buffer) => void;
  /** It is a check's, so what it lacks concerns the user. */
  isCheck?: boolean;
}

/** Runs a command line that sends its own errors to standard output, which leaves standard error to the sandbox. */
export type Runner = (argv: string[], limits: CommandOptions) => Promise<ProcessResult>;

export function confinedRunner(sandbox: Sandbox, confinement: Confinement): Runner {
  const { workspace, homeDir } = confinement;
  const { root, reserved, stateDir } = workspace;
  const { spec: lasting, env, git } = lastingRules(sandbox, confinement);
  const isBubblewrap = sandbox.name === "bubblewrap";
  const aids = aidsFor(sandbox, homeDir);
  const writable = { root, allowWrite: [...workspace.allowWrite, ...git.gitDirs] };
  const records = reserved.filter((path) => !isWithin(stateDir, path));
  const absolute = (paths: string[] = []) => paths.map((path) => resolve(root, path));
  let running = 0;
  /** Held open, so that overlapping commands share one lock even if the state folder is deleted and made again. */
  let lockFolder: number | undefined;

  async function runGuarded(argv: string[], limits: CommandOptions, guards: Guard[], watcher?: Writable) {
    const fixed = [...records, ...guards.map(({ path }) => path), ...absolute(limits.fixed)];
    const readOnly = [...fixed, ...absolute(limits.protect)];
    const pinned = withPinnedFolders({ ...lasting, readOnly, loopback: limits.loopback }, fixed);
    const spec = withSettingsNote(withOutput(sandbox, workspace, pinned), aids.folder);
    const isInWorkTree = (path: string) =>
      !path.split(sep).includes(".git") && entryAt(path) && !isPlaceholder(entryAt(path));
    const changedSettings = noteSettings(guards, root);
    const result = await withGitShim(aids, [...readOnly, ...git.beside].filter(isInWorkTree), env, (shimmed) =>
      runWrapped(() => sandbox.wrap(spec, argv), { cwd: root, env: shimmed, ...limits, watcher }),
    );
    const warnings = changedSettings();
    return warnings.length > 0 ? { ...result, warnings } : result;
  }

  return async (argv, limits) => {
    prepareFolders(homeDir, git);
    const guards = settingsGuards(writable, confinement.env, [...git.gitDirs, ...(limits.repositories ?? [])]);
    running++;
    try {
      // Seatbelt's rules hold for a name, whether anything has it or not.
      if (!isBubblewrap) return await runGuarded(argv, limits, guards);
      const held = guards.map(holdable);
      lockFolder ??= openSync(homeDir, "r");
      const lock = `/proc/${process.pid}/fd/${lockFolder}`;
      return await withPlaceholders(held, lock, (watcher) => runGuarded(argv, limits, held, watcher));
    } finally {
      if (--running === 0) {
        if (lockFolder !== undefined) closeSync(lockFolder);
        lockFolder = undefined;
        removeMountPoint(workspace);
      }
    }
  };
}

/** Returns the function that names the settings which have changed since. A command cannot have, except through a gap. */
function noteSettings(guards: Guard[], root: string): () => string[] {
  const stampOf = (path: string) => `${entryAt(path)?.ino} ${entryAt(path)?.mtimeMs}`;
  // Git writes in these folders itself.
  const settings = guards.map(({ path }) => path).filter((path) => !path.endsWith(`${sep}.git`) && !isModules(path));
  const before = new Map(settings.map((path) => [path, stampOf(path)]));
  const warning = (path: string) =>
    `${isWithin(root, path) ? relative(root, path) : path} was written while a command ran, and is left where it is. If that was not you, read it before git or Milepost next does.`;
  return () => settings.filter((path) => entryAt(path) && stampOf(path) !== before.get(path)).map(warning);
}

/** An empty file of that name would puzzle a worker that comes across it. */
function withSettingsNote(spec: SandboxSpec, aids: string): SandboxSpec {
  const target = join(spec.cwd, SETTINGS_FILE);
  if (!isPlaceholder(entryAt(target))) return spec;
  return {
    ...spec,
    aliases: [...(spec.aliases ?? []), { source: join(aids, SETTINGS_NOTE), target, writable: false }],
  };
}

const isModules = (path: string) => path.endsWith(`${sep}modules`) && path.includes(`${sep}.git${sep}`);

/** Before each command, since the state folder may have been deleted meanwhile. */
export function prepareFolders(homeDir: string, git: GitAccess): void {
  for (const name of ["home", "tmp"]) mkdirSync(join(homeDir, name), { recursive: true, mode: 0o700 });
  writeAids(aidsIn(homeDir), git.files);
}

function aidsFor({ name }: Sandbox, homeDir: string): Aids {
  return { folder: aidsIn(homeDir), shownAs: name === "bubblewrap" ? AIDS_INSIDE : aidsIn(homeDir) };
}

type Rules = { spec: SandboxSpec; env: Environment; git: GitAccess };

export function lastingRules(sandbox: Sandbox, confinement: Confinement): Rules {
  const { workspace, homeDir, env, hostRules } = confinement;
  const isOnline = confinement.allowNet || hostRules !== undefined;
  const userHome = env.HOME || homedir();
  const [home, tmp] = [join(realPath(homeDir), "home"), join(realPath(homeDir), "tmp")];
  const git = gitAccess(workspace, env, aidsFor(sandbox, homeDir));
  prepareFolders(homeDir, git);
  const toolchains = toolchainsOn(env, userHome, workspace.root);
  const granted = [workspace.root, ...workspace.allowWrite, ...workspace.allowRead];
  const isGranted = (path: string) => granted.some((folder) => isWithin(folder, realPath(path)));
  const sockets = [env.SSH_AUTH_SOCK, env.DOCKER_HOST?.replace("unix://", ""), "/var/run/docker.sock"];
  const secrets = [...credentialsIn(realPath(userHome)), ...sockets.filter((path) => path !== undefined)];
  const writable = [workspace.root, ...workspace.allowWrite, ...git.gitDirs];
  // A path below a writable folder is visible already, and a command could turn it into a link to anywhere.
  const isFixed = (path: string) => !writable.some((folder) => folder !== path && isWithin(folder, path));
  const readable = [
    ...workspace.allowRead,
    ...git.readable,
    ...toolchains.readable,
    ...(isOnline ? certificatesIn(env) : []),
    ...(hostRules ? NODE : []),
  ];
  const shims = sandbox.name === "Seatbelt" ? [mktempFolder(realPath(homeDir))] : [];
  const spec: SandboxSpec = {
    cwd: workspace.root,
    network: isOnline && !hostRules,
    readable: [...readable.filter(isFixed), ...shims],
    writable: writable.filter(isFixed),
    hidden: [
      workspace.stateDir,
      ...git.hidden,
      ...(confinement.hidden ?? []),
      ...(isGranted(userHome) ? [] : [userHome]),
      ...secrets.filter((path) => path.startsWith("/") && !granted.includes(path)),
    ],
    aliases: [
      { source: home, target: HOME_INSIDE, writable: true },
      { source: tmp, target: "/tmp", writable: true },
      { source: aidsIn(homeDir), target: AIDS_INSIDE, writable: false },
      ...git.aliases,
    ],
  };
  const places =
    sandbox.name === "bubblewrap"
      ? { HOME: HOME_INSIDE, TMPDIR: "/tmp" }
      : { HOME: home, TMPDIR: tmp, PATH: [...shims, env.PATH ?? "/usr/bin:/bin"].join(":") };
  return {
    spec,
    git,
    env: {
      ...sandboxEnvironment(hostRules ? withoutProxies(env) : env, isOnline),
      ...toolchains.env,
      ...git.env,
      ...places,
      ...confinement.passed,
      WORKSPACE: workspace.root,
    },
  };
}

/** A mount point cannot be renamed, so a guarded file cannot be swapped by moving the folder that holds it. */
function withPinnedFolders(spec: SandboxSpec, guarded: string[]): SandboxSpec {
  const isInside = (path: string) => spec.writable.some((folder) => folder !== path && isWithin(folder, path));
  const foldersAbove = (path: string): string[] =>
    isInside(dirname(path)) ? [dirname(path), ...foldersAbove(dirname(path))] : [];
  // Pinning makes a folder writable, which one inside a guarded folder must not become, unless it is a submodule's.
  const isLocked = (folder: string) => guarded.some((path) => !isModules(path) && isWithin(path, folder));
  const pinned = [...new Set(guarded.flatMap(foldersAbove))].filter(
    (folder) => isFreeOfLinks(folder) && !isLocked(folder),
  );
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
  options: CommandOptions & { cwd: string; env: Environment; watcher?: Writable },
): Promise<ProcessResult> {
  for (let tries = 1; ; tries++) {
    let spoke = false;
    const onOutput = (chunk: Buffer, stream: string) => {
      spoke ||= stream === "stdout";
      options.onOutput?.(chunk);
    };
    const result = await runProcess(wrap(), { ...options, onOutput });
    if (spoke || result.exitCode !== 1 || !result.output.startsWith("bwrap: ")) return result;
    if (tries === SETUP_TRIES) throw new Refusal(`The sandbox could not be set up: ${result.output.trim()}`);
  }
}
