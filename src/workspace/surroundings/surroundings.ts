/** What is true of the machine and the workspace. Each fact is found once, when it is first wanted. */
import { listUnignored } from "../list.ts";
import type { Environment } from "../process/run.ts";
import type { Workspace } from "../workspace.ts";
import { type GitState, gitStateOf } from "./git-state.ts";
import { describeLibraries } from "./libraries.ts";
import { type Programs, programsOn, textIn } from "./programs.ts";

const MAX_FILES = 20_000;

export interface Surroundings {
  system(): string;
  programs(): Programs;
  libraries(): string[];
  /** `isOwn` tells what the run had changed by the first call, which is left out of the uncommitted paths. */
  git(isOwn: (path: string) => boolean): Promise<GitState | null | undefined>;
  files(): Promise<{ paths: string[]; more: boolean }>;
}

function once<Args extends unknown[], T>(find: (...args: Args) => T): (...args: Args) => T {
  let found: { value: T } | undefined;
  return (...args) => {
    found ??= { value: find(...args) };
    return found.value;
  };
}

function systemName(): string {
  const names: Record<string, string> = { darwin: "macOS, with BSD tools", win32: "Windows", linux: "Linux" };
  const release = /^PRETTY_NAME="?(.*?)"?$/m.exec(textIn("/etc/os-release"))?.[1];
  const name = names[process.platform] ?? process.platform;
  return `${release?.includes(name) ? release : [name, release].filter(Boolean).join(", ")}, ${process.arch}`;
}

export function surroundingsOf(workspace: Workspace, env: Environment): Surroundings {
  const programs = once(() => programsOn(env, workspace.root));
  return {
    system: once(systemName),
    programs,
    libraries: once(() => describeLibraries(workspace, programs().python)),
    git: once(async (isOwn: (path: string) => boolean) => {
      const git = await gitStateOf(workspace.root);
      return git && { ...git, uncommitted: git.uncommitted.filter((path) => !isOwn(path)) };
    }),
    files: once(() => listUnignored(workspace, ".", MAX_FILES)),
  };
}
