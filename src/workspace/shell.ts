import { Refusal } from "../errors.ts";
import { bashOrSh, type ProcessResult, runProcess } from "./process/run.ts";
import { type CommandOptions, type Confinement, confinedRunner, type Runner } from "./sandbox/confined.ts";
import { withoutSecrets } from "./sandbox/environment.ts";
import { findSandbox } from "./sandbox/sandbox.ts";

/** Linux takes at most 128 KiB in one argument. */
const MAX_COMMAND_BYTES = 120_000;

export type CommandResult = ProcessResult;

/** Runs commands in the workspace. */
export interface Shell {
  /** Throws a `Refusal` if the command may not run: there is no sandbox and nobody approved it. */
  run(command: string, options: CommandOptions): Promise<CommandResult>;
  /** What confines commands, in a few words for the start of a run. */
  readonly description: string;
  /** False when every command will be refused. */
  readonly available: boolean;
}

interface ShellOptions extends Confinement {
  /** False runs commands unconfined, without asking. */
  sandbox: boolean;
  /** Asks a person about one command. Used only when the machine has no sandbox; never called twice at once. */
  approve?: (command: string, signal?: AbortSignal) => Promise<boolean>;
}

/** Costs nothing until it is first used: only then is the sandbox looked for and tried. */
export function openShell(options: ShellOptions): Shell {
  let chosen: Shell | undefined;
  const shell = () => {
    chosen ??= chooseShell(options);
    return chosen;
  };
  return {
    get description() {
      return shell().description;
    },
    get available() {
      return shell().available;
    },
    async run(command, limits) {
      if (command.includes("\0")) throw new Refusal("A command cannot hold a NUL character. Write it as an escape.");
      if (Buffer.byteLength(command) > MAX_COMMAND_BYTES) {
        throw new Refusal("The command is too long. Put it in a file with write_file, then run that file.");
      }
      return shell().run(command, limits);
    },
  };
}

function chooseShell(options: ShellOptions): Shell {
  const { workspace, approve } = options;
  const env = { ...withoutSecrets(options.env), WORKSPACE: workspace.root };
  const unconfined: Shell["run"] = (command, limits) =>
    runProcess(commandLine(command), { cwd: workspace.root, env, ...limits });
  if (!options.sandbox) return { description: "no sandbox", available: true, run: unconfined };

  const { sandbox, problem } = findSandbox(options.env, workspace.root);
  if (sandbox) {
    let runner: Runner | undefined;
    return {
      description: `${sandbox.name} sandbox, ${options.allowNet ? "network allowed" : "no network"}`,
      available: true,
      run(command, limits) {
        runner ??= confinedRunner(sandbox, options);
        return runner(commandLine(command), limits);
      },
    };
  }
  if (approve) {
    return {
      description: "no sandbox, so each command needs approval",
      available: true,
      run: asking(approve, unconfined),
    };
  }
  const cure = `${problem} Or pass --no-sandbox to run commands unconfined.`;
  return {
    description: `no commands: ${cure}`,
    available: false,
    run: () => Promise.reject(new Refusal(`Commands cannot run without a sandbox. ${cure}`)),
  };
}

function asking(approve: NonNullable<ShellOptions["approve"]>, run: Shell["run"]): Shell["run"] {
  let lastQuestion: Promise<unknown> = Promise.resolve();
  return async (command, limits) => {
    const answer = lastQuestion.then(() => !limits.signal?.aborted && approve(command, limits.signal));
    lastQuestion = answer.catch(() => {});
    if ((await answer) || limits.signal?.aborted) return run(command, limits);
    throw new Refusal("The user did not approve this command. Find another way, such as the file tools.");
  };
}

/** One stream for output and errors keeps them in the order in which they were written. */
function commandLine(command: string): string[] {
  return ["/bin/sh", "-c", 'exec "$0" -c -- "$1" 2>&1', bashOrSh(), command];
}
