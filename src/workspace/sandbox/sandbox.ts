import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { oneLine } from "../../text/plain.ts";
import { isWithin, realPath } from "../paths.ts";
import { type Environment, runProcess } from "../process/run.ts";
import { bubblewrapArguments } from "./bubblewrap.ts";
import { installCure, namespaceCure } from "./cures.ts";
import type { SandboxSpec } from "./layers.ts";
import { cannotShare, holdLoopback, joining } from "./loopback.ts";
import { seatbeltArguments } from "./seatbelt.ts";

export interface Sandbox {
  name: "bubblewrap" | "Seatbelt";
  /** The command line that runs `argv` confined. Run it with `runProcess`, in `spec.cwd`. */
  wrap(spec: SandboxSpec, argv: string[]): string[];
  /** Gives a `loopback` for a spec. Absent where all programs share the machine's. */
  openLoopback?(signal: AbortSignal): Promise<number>;
}

/** `problem` names the cause and the cure. */
type SandboxSearch = { sandbox: Sandbox; problem?: undefined } | { sandbox?: undefined; problem: string };

/** Finds this machine's sandbox and tries it. A program below `distrusted`, such as a workspace, is never taken. */
export function findSandbox(env: Environment, distrusted?: string): SandboxSearch {
  if (process.platform === "darwin") {
    const wrap: Sandbox["wrap"] = (spec, argv) => ["/usr/bin/sandbox-exec", ...seatbeltArguments(spec), ...argv];
    return tryOut({ name: "Seatbelt", wrap }, () => "It cannot start inside another sandbox.");
  }
  if (process.platform !== "linux") return { problem: "There is no sandbox for this system. On Windows, use WSL 2." };
  const bwrap = findProgram("bwrap", env, distrusted);
  if (!bwrap) return { problem: `bubblewrap is not installed. ${installCure()}` };
  const sandbox = bubblewrap(bwrap, findProgram("nsenter", env, distrusted));
  return tryOut(sandbox, () => namespaceCure() ?? "Allow it to use user namespaces.");
}

const BARE = { cwd: "/", network: false, readable: [], writable: [] };
const NOTHING = ["/bin/sh", "-c", ":"];

function bubblewrap(bwrap: string, nsenter: string | undefined): Sandbox {
  const wrap: Sandbox["wrap"] = (spec, argv) => [
    ...(nsenter && spec.loopback ? joining(nsenter, spec.loopback) : []),
    ...[bwrap, ...bubblewrapArguments(spec), ...argv],
  ];
  async function openLoopback(signal: AbortSignal): Promise<number> {
    if (!nsenter) throw cannotShare("nsenter, of util-linux, is not installed");
    const loopback = await holdLoopback(bwrap, signal);
    const tried = await runProcess(wrap({ ...BARE, loopback }, NOTHING), { cwd: "/", env: {}, timeoutMs: 30_000 });
    if (tried.exitCode !== 0) throw cannotShare(tried.output);
    return loopback;
  }
  return { name: "bubblewrap", wrap, openLoopback };
}

/** The folders of the PATH, but for those that depend on where a command runs. */
export function programFolders(env: Environment): string[] {
  return (env.PATH ?? "/usr/bin:/bin").split(delimiter).filter(isAbsolute);
}

/** The first program of this name on the PATH that does not lie below `distrusted`. */
export function findProgram(name: string, env: Environment, distrusted?: string): string | undefined {
  return programFolders(env)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path) && !(distrusted && isWithin(distrusted, realPath(path))));
}

function tryOut(sandbox: Sandbox, cure: () => string): SandboxSearch {
  const [program = "", ...args] = sandbox.wrap(BARE, NOTHING);
  const { status, stderr, error } = spawnSync(program, args, { cwd: "/", env: {}, encoding: "utf8", timeout: 30_000 });
  if (status === 0) return { sandbox };
  return { problem: `${sandbox.name} does not work here (${oneLine(error?.message ?? stderr)}). ${cure()}` };
}
