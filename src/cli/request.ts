import type { Command } from "commander";
import { z } from "zod";
import { UsageError } from "../errors.ts";
import type { RunRequest } from "../runs/index.ts";
import { dashed, SETTING_LIST } from "../settings/list.ts";
import type { Loaded } from "./settings/load.ts";
import { readData, readUserText } from "./user-files.ts";

export type RequestFlags = {
  file?: string;
  plan?: string;
  check?: string[];
  session?: string;
  branch?: string;
  continue?: boolean;
  confirm?: boolean;
};

const LIST_FLAGS = ["check", ...SETTING_LIST.filter(({ list }) => list).map(({ name }) => name)];

export function withGoal(command: Command): Command {
  return command
    .argument("[goal]", "what you want, or - to read it from standard input")
    .option("-f, --file <file>", "read the goal from a file");
}

export function withRequest(command: Command): Command {
  return withGoal(command)
    .option("--check <command...>", "commands that must pass at the end")
    .option("--session <id>", "make this the next round of an earlier conversation")
    .option("--continue", "follow up on the last run here, with its model and permissions");
}

/** In `--check "npm test" "Fix it"` the list has swallowed the goal. Takes it back out of `flags`. */
function swallowedGoal(argv: string[], flags: Record<string, unknown>): string | undefined {
  const isFlag = (word: string) => /^-\S/.test(word);
  for (let index = argv.length - 1; index >= 0; index--) {
    const key = LIST_FLAGS.find((name) => `--${dashed(name)}` === argv[index]);
    const rest = argv.slice(index + 1);
    const words = rest.some(isFlag) ? rest.slice(0, rest.findIndex(isFlag)) : rest;
    const list = key && flags[key];
    if (!Array.isArray(list) || words.length < 2) continue;
    return list.splice(list.lastIndexOf(words.at(-1)), 1)[0];
  }
  return undefined;
}

async function readGoal(argument: string | undefined, flags: RequestFlags, planData: unknown): Promise<string> {
  if (flags.file !== undefined) {
    if (argument !== undefined) throw new UsageError("There are two goals. Give either the text or -f, not both.");
    return readUserText(flags.file, "goal file");
  }
  const swallowed = argument === undefined ? swallowedGoal(process.argv, flags) : undefined;
  if (swallowed !== undefined && flags.plan !== undefined) {
    throw new UsageError(
      `Is ${JSON.stringify(swallowed)} the goal? Put the goal first, or repeat the flag before each value.`,
    );
  }
  const planned = z.object({ goal: z.string() }).safeParse(planData).data?.goal ?? "Carry out the plan.";
  const goal = argument ?? swallowed ?? (flags.plan === undefined ? "" : planned);
  return goal === "-" ? readUserText("-", "goal") : goal;
}

export async function readRequest(argument: string | undefined, flags: RequestFlags): Promise<RunRequest> {
  const { file, plan, check, session, branch } = flags;
  const data = plan === undefined ? undefined : await readData(plan, "plan file");
  return {
    goal: await readGoal(argument, flags, data),
    plan: plan === undefined ? undefined : { data, source: `The plan in ${plan}` },
    checkCommands: check,
    session,
    branch,
    continues: flags.continue,
    confirm: flags.confirm,
    sourceFiles: [file, plan].filter((path) => path !== undefined),
  };
}

/** A follow-up has the last run's settings, and as for `resume` only flags change them. */
export function settingsFor({ continues }: RunRequest, loaded: Loaded): Loaded {
  return continues ? { ...loaded, settings: loaded.flagged } : loaded;
}
