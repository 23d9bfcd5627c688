import { Refusal } from "../errors.ts";
import { bashOrSh, type ProcessResult, runProcess } from "./process/run.ts";
import { aidsIn } from "./sandbox/aids.ts";
import { type CommandOptions, type Confinement, confinedRunner, type Runner } from "./sandbox/confined.ts";
import { sandboxEnvironment, withheldIn, withoutSecrets } from "./sandbox/environment.ts";
import { findSandbox, type Sandbox } from "./sandbox/sandbox.ts";
import { confinedScratch, type ScratchOptions, type ScratchRunner, unconfinedScratch } from "./scratch.ts";

/** Linux takes at most 128 KiB in one argument. */
const MAX_COMMAND_BYTES = 120_000;
const MAX_HINTED = 5;

export interface CommandResult extends ProcessResult {
  /** For a command that failed: what the user could pass to it. */
  hint?: string;
}

/** Runs commands in the workspace. */
export interface Shell {
  /** Throws a `Refusal` if the command may not run: there is no sandbox and nobody approved it. */
  run(command: string, options: CommandOptions): Promise<CommandResult>;
  /** The same, but what it changes is thrown away. Throws a `Refusal` also if the workspace is too large for that. */
  runAside(command: string, options: ScratchOptions): Promise<CommandResult>;
  /** Where each command has a network of its own: makes one that commands can share, until the signal fires. */
  openLoopback(signal: AbortSignal): Promise<number | undefined>;
  /** What confines commands, in a few words for the start of a run. */
  readonly description: string;
  /** False when every command will be refused. */
  readonly available: boolean;
  /** The name of what confines commands, if anything does. */
  readonly sandbox?: string;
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
    get sandbox() {
      return shell().sandbox;
    },
    openLoopback: (signal) => shell().openLoopback(signal),
    run: async (command, limits) => hinted(command, await shell().run(runnable(command), limits), shell(), options),
    runAside: async (command, limits) => shell().runAside(runnable(command), limits),
  };
}

function hinted(command: string, result: CommandResult, { sandbox }: Shell, options: Confinement): CommandResult {
  if (!result.exitCode) return result;
  const { env, passed, allowNet, hostRules } = options;
  const given = sandbox ? sandboxEnvironment(env, allowNet || hostRules !== undefined) : withoutSecrets(env);
  const names = withheldIn(`${command}\n${result.output}`, env, { ...given, ...passed }).slice(0, MAX_HINTED);
  if (names.length === 0) return result;
  const hint = `Commands do not get the user's ${names.join(", ")}, unless Milepost is given --env ${names.join(" ")}.`;
  return { ...result, hint };
}

function runnable(command: string): string {
  if (command.includes("\0")) throw new Refusal("A command cannot hold a NUL character. Write it as an escape.");
  if (Buffer.byteLength(command) <= MAX_COMMAND_BYTES) return command;
  throw new Refusal("The command is too long. Put it in a file with write_file, then run that file.");
}

function chooseShell(options: ShellOptions): Shell {
  const { workspace, approve } = options;
  const env = { ...withoutSecrets(options.env), ...options.passed, WORKSPACE: workspace.root };
  const unconfined: Pick<Shell, "run" | "runAside" | "openLoopback"> = {
    openLoopback: async () => undefined,
    run: (command, limits) => runProcess(commandLine(command), { cwd: workspace.root, env, ...limits }),
    runAside: (command, limits) => unconfinedScratch(workspace, env)(commandLine(command), limits),
  };
  const unenforced = options.hostRules ? "; --allow-host binds only fetch_url, not commands" : "";
  if (!options.sandbox) return { description: `no sandbox${unenforced}`, available: true, ...unconfined };

  const { sandbox, problem } = findSandbox(options.env, workspace.root);
  if (sandbox) return sandboxedShell(sandbox, options);
  if (approve) {
    const ask = asking(approve);
    return {
      ...unconfined,
      description: `no sandbox, so each command needs approval${unenforced}`,
      available: true,
      run: (command, limits) => ask(command, limits).then(() => unconfined.run(command, limits)),
      runAside: (command, limits) => ask(command, limits).then(() => unconfined.runAside(command, limits)),
    };
  }
  const cure = `${problem} Or pass --no-sandbox to run commands unconfined.`;
  const refuse = () => Promise.reject(new Refusal(`Commands cannot run without a sandbox. ${cure}`));
  return { ...unconfined, description: `no commands: ${cure}`, available: false, run: refuse, runAside: refuse };
}

function sandboxedShell(sandbox: Sandbox, options: Confinement): Shell {
  let runner: Runner | undefined;
  let scratch: ScratchRunner | undefined;
  const { hostRules, allowNet, homeDir } = options;
  const network = hostRules
    ? `network only to ${hostRules.hosts.join(", ")}`
    : allowNet
      ? "network allowed"
      : "no network";
  async function connected(command: string, run: (argv: string[]) => Promise<CommandResult>) {
    if (!hostRules) return run(commandLine(command));
    const { throughProxy } = await import("./network/bridge.ts");
    const aids = sandbox.name === "bubblewrap" ? aidsIn(homeDir) : undefined;
    return throughProxy(hostRules, aids, (prefix) => run([...prefix, ...commandLine(command)]));
  }
  return {
    description: `${sandbox.name} sandbox, ${network}`,
    sandbox: sandbox.name,
    openLoopback: async (signal) => (allowNet && !hostRules ? undefined : sandbox.openLoopback?.(signal)),
    available: true,
    run: (command, limits) =>
      connected(command, (argv) => {
        runner ??= confinedRunner(sandbox, options);
        return runner(argv, limits);
      }),
    runAside: (command, limits) =>
      connected(command, (argv) => {
        scratch ??= confinedScratch(sandbox, options);
        return scratch(argv, limits);
      }),
  };
}

/** Puts commands to the user one at a time, and throws a `Refusal` for one that they decline. */
function asking(approve: NonNullable<ShellOptions["approve"]>) {
  let lastQuestion: Promise<unknown> = Promise.resolve();
  return async (command: string, { signal }: { signal?: AbortSignal }): Promise<void> => {
    const answer = lastQuestion.then(() => !signal?.aborted && approve(command, signal));
    lastQuestion = answer.catch(() => {});
    if ((await answer) || signal?.aborted) return;
    throw new Refusal("The user did not approve this command. Find another way, such as the file tools.");
  };
}

/** One stream for output and errors keeps them in the order in which they were written. */
function commandLine(command: string): string[] {
  return ["/bin/sh", "-c", 'exec "$0" -c -- "$1" 2>&1', bashOrSh(), command];
}
