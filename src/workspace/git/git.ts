import { execFile, execFileSync } from "node:child_process";
import { oneLine } from "../../text/plain.ts";
import type { Environment } from "../process/run.ts";
import { findProgram } from "../sandbox/sandbox.ts";

const TIME_LIMIT_MS = 10 * 60_000;

/** The settings through which a repository could make a reading command start a program. */
const START_NOTHING = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "protocol.allow=never"];

/** Gives the command's standard output, and rejects if it exits with a code other than 0 and those of `isSuccess`. */
export type Git = (args: string[], input?: string | Buffer, isSuccess?: (code: unknown) => boolean) => Promise<Buffer>;

export function withoutGitVariables(env: Environment): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("GIT_")));
}

/** Runs git in `root`, with none of the `GIT_*` variables that this process inherited. Undefined without git. */
export function gitIn(root: string, variables: Environment = {}): Git | undefined {
  const program = findProgram("git", process.env, root);
  if (!program) return undefined;
  const env = { ...withoutGitVariables(process.env), GIT_OPTIONAL_LOCKS: "0", ...variables };
  const options = { cwd: root, env, encoding: "buffer", maxBuffer: 2 ** 30, timeout: TIME_LIMIT_MS } as const;
  return (args, input = "", isSuccess = () => false) =>
    new Promise((resolve, reject) => {
      const child = execFile(program, [...START_NOTHING, ...args], options, (error, stdout, stderr) => {
        if (error && !isSuccess(error.code))
          reject(new Error(`git ${args[0]} failed: ${oneLine(stderr.toString()) || error.message}`));
        else resolve(stdout);
      });
      // If git exits before it has read everything, its exit code tells why.
      child.stdin?.on("error", () => {}).end(input);
    });
}

/** Of output that was asked for with `-z`. */
export const fieldsOf = (output: Buffer | string): string[] => output.toString().split("\0").slice(0, -1);

/** A quick question to git, under the settings of the user whose environment this is. No answer is an empty text. */
export function askGit(root: string, env: Environment, args: string[]): string {
  const program = findProgram("git", env, root);
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$)/.test(name));
  const options = { cwd: root, env: Object.fromEntries(kept), stdio: "pipe", maxBuffer: 2 ** 30 } as const;
  try {
    return program ? execFileSync(program, [...START_NOTHING, ...args], options).toString() : "";
  } catch {
    return "";
  }
}
