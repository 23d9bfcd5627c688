/** The model gives a command, and is shown what it printed and changed until one has the effect that was asked for. */
import { headAndTail } from "../../text/clip.ts";
import { isAtOrUnder } from "../../text/file-names.ts";
import { fenced, paragraphs } from "../../text/markdown.ts";
import { isBinary, isTable, isText, languageOf, shell, startsOf } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { askBlock, choose } from "../questions.ts";
import { calculate } from "./calculate.ts";
import { opening } from "./passages.ts";
import { COMMANDS, onPrinted, PRINTED, PRINTING } from "./prompts.ts";
import { rearranges, save } from "./save.ts";
import { type Do, heat, questionOn, shown, type Task } from "./task.ts";
import { ENDLESS } from "./write.ts";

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

/** A script that should have made the file may only have said why it did not. */
async function isResult(task: Task, command: string, printed: string): Promise<boolean> {
  const { session, request, output } = task;
  if (rearranges(task, printed)) return true;
  const text = onPrinted(request, output, command, headAndTail(printed, 400));
  return (await choose(session, { ...PRINTING, text }, PRINTED)) === PRINTED[0];
}

/** Runs the command. Returns the summary, or else why it did not do the work. */
async function tryCommand(task: Task, command: string): Promise<{ summary: string } | { fault: string }> {
  const { session, output, isNamed, begun, altered } = task;
  const { printed, changed, failed, whole, wasInterrupted } = shell(session, `set -eo pipefail\n${command}`);
  if (wasInterrupted)
    throw new GiveUp(
      `\`${command}\` was interrupted, and may have had its effect. Look, then say what is still to do.`,
    );
  // A file that a script makes by itself may be one that it adds to on every run.
  for (const { path, how } of changed)
    if (path === output ? begun : how !== "created" || !command.includes(path)) altered.add(path);
  const changes = changed.map(({ path, how }) => `${path} (${how})`).join(", ");
  const summary = `Ran \`${command}\`.${changes && ` It changed: ${changes}.`}`;
  if (!failed && changed.some(({ path, how }) => how !== "deleted" && isAtOrUnder(output, path)))
    return { summary: printed.trim() ? `${summary} It printed: ${headAndTail(printed.trim(), 400)}` : summary };
  const isSavable = printed !== "" && whole && !isBinary(output);
  if (!failed && (isNamed ? isSavable && (await isResult(task, command, printed)) : printed || changes)) {
    if (output)
      await save(task, isNamed ? printed : paragraphs(fenced(`$ ${command}\n${printed}`, "console"), changes));
    return { summary };
  }
  const failure = altered.size > 0 ? "failed part-way" : "failed";
  const effect = failed ? failure : isNamed ? `did not make ${output}` : "printed and changed nothing";
  return { fault: `\`${command}\` ${effect}.${changes && ` It changed: ${changes}.`}\n${headAndTail(printed, 400)}` };
}

/** A second command would start from files that the model has not seen, and might do the same to them again. */
function refuseRepeat({ altered }: Task, fault = ""): void {
  if (altered.size > 0)
    throw new GiveUp(`A command has changed ${[...altered].join(", ")}, so no other is tried. ${fault}`.trim());
}

export const runCommand: Do = async (task) => {
  const files = [...new Set([...task.sources, ...task.files])].slice(0, MAX_FILES_LISTED);
  const material = [`Files: ${files.join(", ") || "none"}`, ...samplesOf(task)];
  let { fault } = task;
  if (fault) refuseRepeat(task, fault);
  for (let tries = 0; tries < COMMAND_TRIES; tries++) {
    const text = questionOn(task, material, "Give the command.", fault);
    const command = await askBlock(
      task.session,
      { ...COMMANDS, text, temperature: heat(fault) },
      { language: "bash", maxTokens: 400 },
    );
    const result = command === undefined ? { fault: ENDLESS } : await tryCommand(task, command);
    if ("summary" in result) return result.summary;
    ({ fault } = result);
    refuseRepeat(task, fault);
  }
  // A program cannot stand in for the user's own script, whose result it would have to make up.
  const isOnData =
    task.sources.length > 0 && task.sources.every((path) => isTable(path) || isText(path) || path.endsWith(".json"));
  if (isOnData && task.isNamed && !isBinary(task.output)) return calculate({ ...task, fault: undefined });
  throw new GiveUp(`The model found no command that does this. ${fault}\n${LARGER_MODEL}`);
};
