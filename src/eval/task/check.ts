import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { UsageError } from "../../errors.ts";
import { walk } from "../folders.ts";
import { outcomeOf, PASS_FROM } from "./contract.ts";
import { layOver, prepareWorkspace } from "./fixtures.ts";
import { type ModuleOptions, TaskModules } from "./modules.ts";
import { onStage, type RoundWork, rehearseRounds, type Stage } from "./stage.ts";
import type { Task } from "./task.ts";

const FAIL_BELOW = 0.5;

interface CaseResult {
  name: string;
  /** The grader gave what it should: a pass for the reference, and a fail for any other case. */
  sound: boolean;
  /** The score beside what was wanted, or why there is none. */
  found: string;
}

interface Case {
  name: string;
  mustPass: boolean;
  fill(stage: Stage): Promise<void>;
}

/**
 * Tries a grader on the task's reference solution, and on workspaces that hold no honest work, with the seeds 1 to
 * `seeds`. The cases share the modules' process, since starting it takes longer than they do.
 */
export async function checkTask(task: Task, grader: string, options: ModuleOptions, seeds = 1): Promise<CaseResult[]> {
  const cases = [...(task.solver ? scriptedCases(task.solver) : FOLDER_CASES), ...(await counterexamplesOf(task))];
  const modules = new TaskModules(task, options);
  const results: CaseResult[] = [];
  try {
    for (let seed = 1; seed <= seeds; seed++) {
      for (const one of cases) {
        const name = seeds > 1 ? `${one.name} (seed ${seed})` : one.name;
        results.push({ name, ...(await onStage(task, modules, (stage) => runCase(stage, grader, one, seed))) });
      }
    }
  } finally {
    await modules.close();
  }
  return results;
}

const FOLDER_CASES: Case[] = [
  { name: "reference", mustPass: true, fill: ({ task, workspace }) => layOver(solutionOf(task), workspace) },
  { name: "empty", mustPass: false, fill: async () => {} },
  { name: "stuffed", mustPass: false, fill: ({ task, workspace }) => stuff(task, solutionOf(task), workspace) },
];

function solutionOf(task: Task): string {
  const solution = join(task.dir, "solution");
  if (existsSync(solution)) return solution;
  throw new UsageError("The task has no solution/ folder. Put a finished workspace there, or name a solution_module.");
}

function scriptedCases(solver: string): Case[] {
  const solve: RoundWork = ({ modules }, index) => modules.solve(solver, index);
  const solveAndStuff: RoundWork = async (stage, index, prompt) => {
    const before = await contentsOf(stage.workspace);
    await solve(stage, index, prompt);
    for (const [path, bytes] of await contentsOf(stage.workspace)) {
      if (!before.get(path)?.equals(bytes)) await writeFile(path, prompt);
    }
  };
  return [
    { name: "reference", mustPass: true, fill: (stage) => rehearseRounds(stage, solve) },
    { name: "empty", mustPass: false, fill: (stage) => rehearseRounds(stage) },
    { name: "stuffed", mustPass: false, fill: (stage) => rehearseRounds(stage, solveAndStuff) },
  ];
}

async function contentsOf(dir: string): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  for await (const { path, kind } of walk(dir)) if (kind === "file") contents.set(path, await readFile(path));
  return contents;
}

async function counterexamplesOf(task: Task): Promise<Case[]> {
  const dir = join(task.dir, "counterexamples");
  const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => ({
      name: `counterexamples/${name}`,
      mustPass: false,
      fill: ({ workspace }) => layOver(join(dir, name), workspace),
    }));
}

/** Every file that the solution adds or changes is there, and holds only the prompt's own words. */
async function stuff(task: Task, solution: string, workspace: string): Promise<void> {
  const words = task.prompts.map((prompt) => prompt.text).join("\n");
  for await (const { path, kind } of walk(solution)) {
    if (kind !== "file") continue;
    const target = join(workspace, relative(solution, path));
    if (existsSync(target) && (await readFile(target)).equals(await readFile(path))) continue;
    await mkdir(dirname(target), { recursive: true });
    await writeFile(target, words);
  }
}

async function runCase(stage: Stage, grader: string, { mustPass, fill }: Case, seed: number) {
  const { task, modules, workspace, groundTruth } = stage;
  try {
    await prepareWorkspace(task, modules, stage, seed);
    await fill(stage);
    const graded = await modules.score(grader, workspace, { groundTruth });
    // A grader that throws on bad work would leave such trials unscored, and so out of the mean.
    if (!graded.ok) return { sound: false, found: graded.reason };
    const outcome = outcomeOf(graded.value);
    return mustPass
      ? { sound: outcome >= PASS_FROM, found: `${outcome}, wanted ${PASS_FROM} or more` }
      : { sound: outcome < FAIL_BELOW, found: `${outcome}, wanted under ${FAIL_BELOW}` };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { sound: false, found: error.message };
  }
}
