/** Commands whose changes are thrown away. Each starts from the workspace as it is, without Milepost's records. */
import { constants, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { messageOf, Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { literalPattern } from "../text/escapes.ts";
import { readable } from "./list.ts";
import { isWithin, realPath } from "./paths.ts";
import { type Environment, type ProcessResult, runProcess } from "./process/run.ts";
import { type Confinement, lastingRules, prepareFolders, runWrapped } from "./sandbox/confined.ts";
import type { SandboxSpec } from "./sandbox/layers.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";
import type { Workspace } from "./workspace.ts";

const MAX_COPY = { bytes: 2e9, files: 200_000 };

export interface ScratchOptions {
  timeoutMs: number;
  signal?: AbortSignal;
  /** What the command sees in place of these files, by relative path. Null is no file. */
  replace?: Map<string, Uint8Array | null>;
}

export type ScratchRunner = (argv: string[], options: ScratchOptions) => Promise<ProcessResult>;

async function copyInto(copy: string, workspace: Workspace): Promise<void> {
  const copied = { bytes: 0, files: 0 };
  function filter(path: string): boolean {
    const entry = entryAt(path);
    if (!entry || workspace.reserved.includes(path)) return false;
    copied.bytes += entry.size;
    if (copied.bytes > MAX_COPY.bytes || ++copied.files > MAX_COPY.files)
      throw new Error("it is over 2 GB or 200,000 files");
    return entry.isSymbolicLink() || readable(workspace, path) !== undefined;
  }
  const options = { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter };
  await cp(workspace.root, copy, { ...options, mode: constants.COPYFILE_FICLONE });
}

function replaceIn(copy: string, path: string, bytes: Uint8Array | null): void {
  const file = join(copy, path);
  if (!isWithin(copy, realPath(dirname(file)))) throw new Error(`${path} lies outside it`);
  rmSync(file, { recursive: true, force: true });
  if (bytes === null) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, bytes, { mode: 0o755 });
}

async function inCopy<T>(workspace: Workspace, { replace }: ScratchOptions, action: (copy: string) => Promise<T>) {
  const copy = realPath(await mkdtemp(join(tmpdir(), "milepost-scratch-")));
  try {
    try {
      await copyInto(copy, workspace);
      for (const [path, bytes] of replace ?? []) replaceIn(copy, path, bytes);
    } catch (error) {
      throw new Refusal(`This command runs on a copy of the workspace, and none could be made: ${messageOf(error)}.`);
    }
    return await action(copy);
  } finally {
    // A command may have left a folder that cannot be entered. That is no reason to lose its result.
    await rm(copy, { recursive: true, force: true }).catch(() => {});
  }
}

/** With no sandbox, the command starts in the copy, and nothing keeps it there. */
export function unconfinedScratch(workspace: Workspace, env: Environment): ScratchRunner {
  // A goal may spell out the workspace's path, and a model then writes it in its commands.
  const own = new RegExp(`(?<![\\w./-])${literalPattern(workspace.root)}(?![\\w.-])`, "g");
  const moved = (argv: string[], cwd: string) => argv.map((word) => word.replace(own, () => cwd));
  return (argv, options) =>
    inCopy(workspace, options, (cwd) =>
      runProcess(moved(argv, cwd), { cwd, env: { ...env, WORKSPACE: cwd }, ...options }),
    );
}

/** A record shows as an empty file: one that could not be read would fail `cat *.md`. */
function overlaid(spec: SandboxSpec, { workspace, homeDir }: Confinement): SandboxSpec {
  const source = join(homeDir, "empty");
  writeFileSync(source, "");
  const files = workspace.reserved.filter(
    (path) => isWithin(workspace.root, path) && !isWithin(workspace.stateDir, path) && entryAt(path)?.isFile(),
  );
  return {
    ...spec,
    overlay: true,
    hidden: [...(spec.hidden ?? []), ...workspace.reserved.filter((path) => !files.includes(path))],
    aliases: [...(spec.aliases ?? []), ...files.map((target) => ({ source, target, writable: false }))],
  };
}

/** An overlay costs nothing, whatever the workspace's size. It needs bubblewrap 0.10 and Linux 5.11; else there is a copy. */
export function confinedScratch(sandbox: Sandbox, confinement: Confinement): ScratchRunner {
  const { workspace } = confinement;
  const { spec: lasting, env, git } = lastingRules(sandbox, confinement);
  const isBubblewrap = sandbox.name === "bubblewrap";
  const run = (spec: SandboxSpec, argv: string[], options: ScratchOptions) =>
    runWrapped(() => sandbox.wrap(spec, argv), { cwd: spec.cwd, env: { ...env, WORKSPACE: spec.cwd }, ...options });
  // Bubblewrap shows the copy under the workspace's own path, so that absolute paths and editable installs lead to it.
  const onCopy = (copy: string): SandboxSpec => ({
    ...lasting,
    cwd: isBubblewrap ? workspace.root : copy,
    readable: [...lasting.readable, ...lasting.writable].filter(
      (path) => !isBubblewrap || realPath(path) !== workspace.root,
    ),
    writable: [],
    aliases: [...(lasting.aliases ?? []), { source: copy, target: workspace.root, writable: true }],
  });
  let overlays: Promise<boolean> | undefined;

  return async (argv, options) => {
    prepareFolders(confinement.homeDir, git);
    if (isBubblewrap && !options.replace) {
      overlays ??= run(overlaid(lasting, confinement), ["/bin/sh", "-c", ":"], { timeoutMs: 30_000 }).then(
        ({ exitCode }) => exitCode === 0,
        () => false,
      );
      if (await overlays) return run(overlaid(lasting, confinement), argv, options);
    }
    return inCopy(workspace, options, (copy) => run(onCopy(copy), argv, options));
  };
}
