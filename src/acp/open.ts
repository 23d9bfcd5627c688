import { isAbsolute } from "node:path";
import { messageOf, UsageError } from "../errors.ts";
import type { ModelInfo } from "../model/model.ts";
import { splitSpec } from "../model/providers/list.ts";
import { isFile } from "../system/files.ts";
import { oneLine } from "../text/plain.ts";
import { expandVariables } from "../tools/mcp/settings.ts";
import type { Environment } from "../workspace/process/run.ts";
import { findProgram } from "../workspace/sandbox/sandbox.ts";
import { type Fence, findFence } from "./fence.ts";
import { type AgentSettings, KNOWN_AGENTS, type KnownAgent } from "./known.ts";
import { holdsHome, type ObeyedFiles } from "./obeyed.ts";

/** An agent fits its own context. This only bounds the briefs and results that it is given. */
const CONTEXT_TOKENS = 200_000;
/** Each is a large process, and all draw on one subscription. */
const AT_ONCE = 2;

/** A program that stands where a model does. Nothing runs until a conversation starts it. */
export interface OutsideAgent extends Omit<KnownAgent, "command" | "args" | "env"> {
  info: ModelInfo;
  argv: string[];
  env: Environment;
  fence: Fence | undefined;
  /** Its settings in the workspace, as they were when it was admitted there. */
  trusted: ObeyedFiles;
  /** What confines it, for the start of a run. */
  confinement: string;
}

interface Opening {
  agents?: AgentSettings;
  env: Environment;
  /** The workspace's real path. */
  root: string;
  sandbox: boolean;
}

function entryOf(name: string, agents: AgentSettings): KnownAgent {
  const [known, own] = [KNOWN_AGENTS, agents].map((each) => (Object.hasOwn(each, name) ? each[name] : undefined));
  if (known || own) return { ...known, ...own };
  const names = Object.keys({ ...KNOWN_AGENTS, ...agents }).join(", ");
  throw new UsageError(
    `There is no agent "${oneLine(name)}". The agents are ${names}. Add another under "agents" in your own settings.`,
  );
}

/** Throws a `UsageError`, with the cure, for an agent that is unknown or not installed. */
export function openAgent(spec: string, { agents = {}, env, root, sandbox }: Opening): OutsideAgent {
  const [, name] = splitSpec(spec);
  const id = `agent:${name}`;
  const entry = entryOf(name, agents);
  let launch: ReturnType<typeof expandVariables>;
  try {
    launch = expandVariables(entry, env);
  } catch (error) {
    throw new UsageError(`${id} cannot start: ${messageOf(error)}.`);
  }
  const { command, args = [] } = launch;
  if (!command) throw new UsageError(`${id} has no command. Give it one under "agents" in your settings.`);
  const whole = { ...env, ...launch.env };
  // `doctor` may be run in the home folder, where npm often puts programs.
  const distrusted = holdsHome(root) ? undefined : root;
  const program = isAbsolute(command) ? command : findProgram(command, whole, distrusted);
  if (!program || !isFile(program)) {
    const cure =
      entry.install && !agents[name]?.command
        ? `Install it with "npm install -g ${entry.install}".`
        : 'Install it, or give its absolute path as the command under "agents" in your settings.';
    throw new UsageError(`${id} needs the program ${oneLine(command)}, which was not found. ${cure}`);
  }
  const info: ModelInfo = {
    id,
    contextTokens: CONTEXT_TOKENS,
    price: undefined,
    reportsCost: entry.reportsCost,
    efforts: [],
    seesImages: true,
    takesGrammar: false,
    callsTools: true,
    parallel: AT_ONCE,
  };
  const fence = sandbox ? findFence(env, root) : undefined;
  const theirs = entry.confines ?? "Only its own settings confine its tools";
  const ours = fence
    ? "Milepost keeps the journal and protected paths read-only for it, and confines only its own tools"
    : "Milepost confines only its own tools, and puts the journal back if that is changed";
  const confinement = `${id} runs with your rights and network. ${theirs}. ${ours}.`;
  return { ...entry, info, argv: [program, ...args], env: whole, fence, trusted: {}, confinement };
}
