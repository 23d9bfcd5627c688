/** The commands of the final pass. Each runs once, beside the servers that were running when its work was handed in. */
import { rest } from "../system/timers.ts";
import { workClock } from "../system/work-clock.ts";
import { type BackgroundProcess, openBackground } from "../workspace/background.ts";
import type { CommandResult, Shell } from "../workspace/shell.ts";

/** How long a server may take to say something, and how long a command is tried again while it starts. */
const SILENT_MS = 3000;
const STARTING_MS = 30_000;
const FIRST_RETRY_MS = 250;
const MAX_SAID_CHARS = 2000;

type CommandMemory = ReturnType<typeof commandMemory>;

/** A command that has passed beside some servers, or none, is not run again beside those and more. */
export function commandMemory(onRun: (command: string) => void) {
  const runs = new Map<string, { servers: string[]; result: CommandResult }[]>();
  function recall(command: string, servers: string[]): CommandResult | undefined {
    const earlier = (runs.get(command) ?? []).filter((run) => run.servers.every((each) => servers.includes(each)));
    return earlier.find((run) => run.result.exitCode === 0 || run.servers.length === servers.length)?.result;
  }
  async function once(command: string, servers: string[], run: () => Promise<CommandResult>): Promise<CommandResult> {
    const known = recall(command, servers);
    if (known) return known;
    onRun(command);
    const result = await run();
    runs.set(command, [...(runs.get(command) ?? []), { servers, result }]);
    return result;
  }
  return { recall, once };
}

/** The servers are started for the first command that has to be run. */
export function besideServers(base: Shell, servers: string[], { recall, once }: CommandMemory) {
  const background = openBackground(base);
  let processes: BackgroundProcess[] | undefined;
  let said = "";

  async function haveAllFailed(waitMs: number, signal?: AbortSignal): Promise<boolean> {
    const readings = await Promise.all((processes ?? []).map((process) => process.read(waitMs, signal)));
    said = [said, ...readings.map(({ output }) => output)].join("").slice(-MAX_SAID_CHARS);
    return readings.every(({ result }) => result !== undefined && result.exitCode !== 0);
  }

  const runBeside: Shell["run"] = async (command, limits) => {
    const until = workClock() + (processes ? 0 : Math.min(STARTING_MS, limits.timeoutMs));
    if (!processes) {
      const options = { ...limits, timeoutMs: Infinity, isCheck: false };
      processes = await Promise.all(servers.map((server) => background.start(server, options)));
      await haveAllFailed(SILENT_MS, limits.signal);
    }
    for (let pause = FIRST_RETRY_MS; ; pause *= 2) {
      const result = await background.shell.run(command, limits);
      // A pass would say nothing of them: it may be another program that answers on their port.
      if (await haveAllFailed(0)) {
        const output = `${result.output}\nIt is checked beside \`${servers.join("`, `")}\`, which failed:\n${said}`;
        return { ...result, exitCode: result.exitCode || 1, output };
      }
      if (!result.exitCode || workClock() + pause > until) return result;
      await rest(pause, limits.signal);
    }
  };

  const run: Shell["run"] = (command, limits) =>
    once(command, servers, () => (servers.length > 0 ? runBeside : base.run)(command, limits));

  /** For a check that belongs to no subtask, and may start a server of its own on the same port. */
  const runAloneFirst: Shell["run"] = async (command, limits) => {
    if (!processes && !recall(command, servers)) await once(command, [], () => base.run(command, limits));
    return run(command, limits);
  };
  return { run, runAloneFirst, close: background.close };
}
