import { type Command, InvalidArgumentError, Option } from "commander";
import { requirePackages } from "../../model/optional-packages.ts";
import { KINDS } from "../../settings/kinds.ts";

const TASKS = "built-in names, tag:NAME for those with a tag, task folders or folders of them";
const GRADER = "the grader that gives the outcome (default: the task's first)";
const JUDGE_SEES = "files: the trace and what the trial left (default); trace: Harness-Bench's published method";
const STATUSES = ["scored", "unscored", "error"];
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
    .option(
      "--harness <names>",
      `built-in names or YAML files, with commas between; each may have options, as in "milepost --no-audit" (default: milepost)`,
      list,
    )
    .option("-m, --model <models>", "provider:name, with commas between (default: the embedded model)", list)
    .option("--base-url <url>", "the models' server")
    .option("--context <tokens>", "the models' context window", count)
    .option("--vision", "the models take images, though their names do not say so")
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
  withSelection(withGradeFlags(grade)).action(async (dir, flags) => (await matrix()).grade(dir, flags));

  const report = evaluate
    .command("report")
    .description("print the table of a results folder, and write it there as JSON, CSV, Markdown and HTML")
    .argument("<dir>", "the results folder")
    .option("--json", "print JSON instead of the table");
  withSelection(report).action(async (dir, flags) => (await import("./report.ts")).report(dir, flags));

  evaluate
    .command("compare")
    .description("compare two results folders task by task, and say what got worse")
    .argument("<a>", "the earlier results folder")
    .argument("<b>", "the later one")
    .option("--fail-on-regression", "exit 1 if anything got worse")
    .option("--json", "print JSON instead of the tables")
    .action(async (a, b, flags) => (await import("./report.ts")).compare(a, b, flags));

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
    .addOption(new Option("--judge-sees <what>", JUDGE_SEES).choices(["files", "trace"]))
    .option("--grader <name>", GRADER)
    .option(
      "--max-cost <dollars>",
      "stop when the folder's trials and judgements have cost this much",
      parserOf("dollars"),
    )
    .option("--price <in/out>", "dollars for a million tokens, for the models and the judge", parserOf("price"))
    .option("--jobs <n>", "trials at once", count, 1);
}

function withSelection(command: Command): Command {
  return command
    .option("--task <ids>", "only these tasks, with commas between", list)
    .option("--harness <names>", "only these harnesses", list)
    .option("-m, --model <models>", "only these models", list)
    .option("--repeat <numbers>", "only these repeats", (text: string) => list(text).map(count))
    .option("--status <statuses>", `only trials that are: ${STATUSES.join(", ")}`, statuses);
}

function statuses(text: string): string[] {
  const names = list(text);
  if (names.every((name) => STATUSES.includes(name))) return names;
  throw new InvalidArgumentError(`Name some of: ${STATUSES.join(", ")}.`);
}

/** As the setting of that kind is read for `milepost run`. */
function parserOf(kind: "dollars" | "price") {
  return (text: string) => {
    const value = KINDS[kind].parse(text, "");
    if (value === undefined) throw new InvalidArgumentError(`Give ${KINDS[kind].expected}.`);
    return value;
  };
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
