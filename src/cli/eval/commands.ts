import { type Command, InvalidArgumentError } from "commander";
import { requirePackages } from "../../model/optional-packages.ts";

const TASKS = "built-in names, tag:NAME for those with a tag, task folders or folders of them";
const GRADER = "the grader that gives the outcome (default: the task's first)";
const QUEUE = "redis://HOST:PORT; MILEPOST_QUEUE_PASSWORD may hold its password";

/** Only declares the commands. Their code is loaded when one runs, so that other commands start no slower. */
export function addEvalCommands(program: Command): void {
  const matrix = () => import("./matrix.ts");
  const tasks = () => import("./tasks.ts");
  const evaluate = program.command("eval").description("score harnesses and models on tasks");

  const run = evaluate
    .command("run")
    .description("run and grade tasks × harnesses × models; the same command again resumes")
    .argument("<task...>", TASKS)
    .option("--harness <names>", "built-in names or YAML files, with commas between (default: milepost)", list)
    .option("-m, --model <models>", "provider:name, with commas between (default: the embedded model)", list)
    .option("--base-url <url>", "the models' server")
    .option("--context <tokens>", "the models' context window", count)
    .option("--timeout <seconds>", "the time limit of a round (default: the task's)", count)
    .option("--repeat <n>", "trials of each combination", count, 1)
    .option("--out <dir>", "the results folder", "milepost-eval")
    .option("--no-sandbox", "let harnesses see and change all that you can, the graders included")
    .option("--queue <url>", `have workers run the trials, and wait: ${QUEUE}`)
    .option("--model-jobs <n>", "with --queue: trials of each model at once, over all workers", count)
    .option("--cancel", "with --queue: take this command's waiting trials off the queue");
  withGradeFlags(run)
    .hook("preAction", requireQueuePackages)
    .action(async (names, flags) => (await matrix()).run(names, flags));

  const grade = evaluate
    .command("grade")
    .description("score a results folder again, without running any harness")
    .argument("<dir>", "the results folder");
  withGradeFlags(grade).action(async (dir, flags) => (await matrix()).grade(dir, flags));

  evaluate
    .command("report")
    .description("print the table of a results folder, and write it there as JSON, CSV, Markdown and HTML")
    .argument("<dir>", "the results folder")
    .option("--json", "print JSON instead of the table")
    .action(async (dir, flags) => (await import("./report.ts")).report(dir, flags));

  evaluate
    .command("score")
    .description("run a task's oracle on a folder")
    .argument("<task>", "a built-in name or a task folder")
    .argument("<workspace>", "the folder to score")
    .option("--grader <name>", GRADER)
    .option("--ground-truth <file>", "a file for the grader to use")
    .option("--json", "print the oracle's whole result")
    .action(async (name, workspace, flags) => (await tasks()).score(name, workspace, flags));

  evaluate
    .command("check")
    .description("try a task's grader: the reference must pass, and empty and stuffed workspaces must fail")
    .argument("<task...>", TASKS)
    .option("--grader <name>", GRADER)
    .option("--seeds <n>", "try the seeds 1 to n, for fixtures that vary", count, 1)
    .action(async (names, flags) => (await tasks()).check(names, flags));

  program
    .command("worker")
    .description('run the trials that "eval run --queue" enqueues; SIGTERM or Ctrl-C finishes those under way')
    .requiredOption("--queue <url>", QUEUE)
    .option("--jobs <n>", "trials at once", count, 1)
    .option("--name <name>", "its name in results and messages (default: HOST-PID)")
    .option("--lease <seconds>", "how long it may be silent before its trials go to another worker", count, 30)
    .hook("preAction", requireQueuePackages)
    .action(async (flags) => (await import("./worker.ts")).worker(flags));
}

function requireQueuePackages(command: Command): void {
  if (command.opts().queue !== undefined) requirePackages("--queue", ["bullmq", "ioredis"]);
}

function withGradeFlags(command: Command): Command {
  return command
    .option("--judge <model>", "the model that scores the process")
    .option("--judge-base-url <url>", "the judge's server")
    .option("--grader <name>", GRADER)
    .option("--jobs <n>", "trials at once", count, 1);
}

function list(text: string, earlier: string[] = []): string[] {
  const names = text.split(",").flatMap((name) => name.trim() || []);
  if (names.length === 0) throw new InvalidArgumentError("Name at least one.");
  return [...new Set([...earlier, ...names])];
}

function count(text: string): number {
  if (!/^[1-9]\d{0,7}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1.");
  return Number(text);
}
