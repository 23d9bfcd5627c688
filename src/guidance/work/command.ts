/** The model gives a command, and is shown what it printed and changed until one has the effect that was asked for. */
import { headAndTail } from "../../text/clip.ts";
import { isAtOrUnder } from "../../text/file-names.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import { isBinary, isTable, isText, languageOf, shell, startsOf } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { askBlock } from "../questions.ts";
import { calculate } from "./calculate.ts";
import { opening } from "./passages.ts";
import { COMMANDS } from "./prompts.ts";
import { type Do, heat, questionOn, shown, type Task } from "./task.ts";
import { ENDLESS, save } from "./write.ts";

const MAX_FILES_LISTED = 60;
const MAX_SCRIPTS_SHOWN = 2;
const SAMPLE_CHARS = { script: 500, data: 150 };
const COMMAND_TRIES = 2;

/** Scripts, or the first lines of a lone file. Shown more, a small model busies itself with the contents. */
function samplesOf({ session, sources }: Task): string[] {
  const scripts = sources.filter((path) => ["python", "javascript", "bash"].includes(languageOf(path)));
  const lone = sources.length === 1 ? sources.filter((path) => !isBinary(path)) : [];
  const [paths, chars] = scripts.length > 0 ? [scripts, SAMPLE_CHARS.script] : [lone, SAMPLE_CHARS.data];
  return startsOf(session, paths.slice(0, MAX_SCRIPTS_SHOWN)).map((source) => shown(opening(source, chars)));
}

/** Runs the command. Returns the summary, or else why it did not do the work. */
function tryCommand(task: Task, command: string): { summary: string } | { fault: string } {
  const { session, output, isNamed } = task;
  const { printed, changed, failed, whole } = shell(session, `set -eo pipefail\n${command}`);
  const changes = changed.map(({ path, how }) => `${path} (${how})`).join(", ");
  const summary = `Ran \`${command}\`.${changes && ` It changed: ${changes}.`}`;
  if (!failed && changed.some(({ path, how }) => how !== "deleted" && isAtOrUnder(output, path)))
    return { summary: printed.trim() ? `${summary} It printed: ${headAndTail(printed.trim(), 400)}` : summary };
  if (!failed && (isNamed ? printed && whole && !isBinary(output) : printed || changes)) {
    if (output) save(task, isNamed ? printed : paragraphs(fenced(`$ ${command}\n${printed}`, "console"), changes));
    return { summary };
  }
  // A second try would start from files that the model has not seen.
  if (failed && changed.some(({ how }) => how !== "created"))
    throw new GiveUp(`\`${command}\` failed part-way. It changed: ${changes}.\n${headAndTail(printed, 400)}`);
  const effect = failed ? "failed" : isNamed ? `did not make ${output}` : "printed and changed nothing";
  return { fault: `\`${command}\` ${effect}.${changes && ` It changed: ${changes}.`}\n${headAndTail(printed, 400)}` };
}

export const runCommand: Do = async (task) => {
  const files = [...new Set([...task.sources, ...task.files])].slice(0, MAX_FILES_LISTED);
  const material = [`Files: ${files.join(", ") || "none"}`, ...samplesOf(task)];
  let { fault } = task;
  for (let tries = 0; tries < COMMAND_TRIES; tries++) {
    const text = questionOn(task, material, "Give the command.", fault);
    const command = await askBlock(
      task.session,
      { ...COMMANDS, text, temperature: heat(fault) },
      { language: "bash", maxTokens: 400 },
    );
    const result = command === undefined ? { fault: ENDLESS } : tryCommand(task, command);
    if ("summary" in result) return result.summary;
    ({ fault } = result);
  }
  // A program cannot stand in for the user's own script, whose result it would have to make up.
  const isOnData =
    task.sources.length > 0 && task.sources.every((path) => isTable(path) || isText(path) || path.endsWith(".json"));
  if (isOnData && task.isNamed && !isBinary(task.output)) return calculate({ ...task, fault: undefined });
  throw new GiveUp(`The model found no command that does this. ${fault}\n${LARGER_MODEL}`);
};
