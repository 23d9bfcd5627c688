import { z } from "zod";
import { evidenceOf, type Question, type SubtaskState, workConversation } from "../../journal/state.ts";
import type { Ending } from "../../loop/converse.ts";
import { Halt } from "../../loop/host.ts";
import { formatDuration, plural } from "../../text/amounts.ts";
import { oneLine } from "../../text/plain.ts";
import { defineTool, type Tool, type ToolResult } from "../../tools/tool.ts";
import { deadline } from "../budget.ts";
import { allPassed, checkSubtask } from "../checking.ts";
import { checksOf } from "../due-checks.ts";
import { guardInputs, lackingInputs } from "../inputs/guard.ts";
import { describeLack } from "../inputs/names.ts";
import type { Run } from "../run.ts";
import { talk } from "../talk.ts";
import { workerBrief } from "./briefs.ts";
import { guideFor } from "./guidance.ts";
import { workerPrompt } from "./prompts.ts";
import { failureOf, giveUp } from "./shared-tools.ts";

const finishSchema = z.object({
  summary: z.string().describe("what later subtasks and the user should know"),
  replan: z.string().optional().describe("only if you found something that changes the rest of the plan"),
});

function questionOf({ state }: Run, { spec, generation }: SubtaskState, call: string): Question | undefined {
  return state.questions.find(
    (each) => each.subtask === spec.id && each.generation === generation && each.call === call,
  );
}

function isAnswered(run: Run, subtask: SubtaskState, call: string): boolean {
  return questionOf(run, subtask, call)?.answer !== undefined;
}

/** Until there is an answer the call stays open and the worker steps aside; the same call then runs again. */
function ask(run: Run, subtask: SubtaskState, call: string, question: string): never {
  if (!questionOf(run, subtask, call))
    run.journal.append({ type: "user_asked", subtask: subtask.spec.id, call, question });
  throw new Halt("Waiting for the user.");
}

/** Neither `finish` nor `give_up` ends a subtask that lacks a file which the user named: the user is asked for it. */
function askingForInputs(run: Run, subtask: SubtaskState, tool: Tool): Tool {
  return {
    ...tool,
    async run(input, context) {
      if (isAnswered(run, subtask, context.callId)) {
        const output =
          "Not ended: a file was missing, so the user was asked. Their answer follows. Do the work afresh with it.";
        return { output, failed: true, barrier: true };
      }
      const lacking = lackingInputs(run, subtask);
      if (lacking.length === 0) return tool.run(input, context);
      const question = `${await describeLack(run, lacking)} Can you add it, or what should be done without it?`;
      return ask(run, subtask, context.callId, question);
    },
  };
}

function finish(run: Run, subtask: SubtaskState): Tool {
  return defineTool({
    name: "finish",
    description: "Run the checks and end the subtask.",
    input: finishSchema,
    repeatable: true,
    async run({ summary, replan = "" }, { callId, signal }): Promise<ToolResult> {
      if (subtask.attempts.at(-1)?.call !== callId) {
        const checked = await checkSubtask(run, subtask.spec, signal);
        signal.throwIfAborted();
        run.journal.append({ type: "subtask_checked", subtask: subtask.spec.id, call: callId, ...checked });
      }
      const { attempts, results } = subtask;
      if (allPassed(results)) return { output: "All checks passed.", ending: { summary, replan: replan.trim() } };

      const evidence = evidenceOf(results);
      const left = run.state.settings.attempts - attempts.length;
      const output = `Not done. These checks failed:\n${evidence}`;
      if (left > 0 && replan.trim() === "") {
        const advice = `Mend the work and finish again (${plural(left, "attempt")} left). If a check is wrong, say why in replan.`;
        return { output: `${output}\n${advice}`, failed: true };
      }
      // A worker that disputes a check holds its work to be done, and the next one must not do it twice.
      const finding =
        replan.trim() === "" ? "" : `\nThe worker says: ${replan}\nIts summary, not checked: ${oneLine(summary)}`;
      const failure = `Its checks failed after ${plural(attempts.length, "attempt")}:\n${evidence}${finding}`;
      return { output, failed: true, ending: { failure } };
    },
  });
}

function askUser(run: Run, subtask: SubtaskState): Tool {
  return defineTool({
    name: "ask_user",
    description: "Wait for the user's approval or answer. Only when you must.",
    input: z.object({ question: z.string().trim().min(1) }),
    repeatable: true,
    run({ question }, { callId }) {
      if (!isAnswered(run, subtask, callId)) ask(run, subtask, callId, question);
      // The answer comes as the user's own message, which outlasts a summary and is not a tool's mere data.
      return { output: "The user's answer follows.", barrier: true };
    },
  });
}

async function converseInTime(run: Run, subtask: SubtaskState, signal: AbortSignal): Promise<Ending> {
  const { subtaskTimeout } = run.state.settings;
  const overdue = new AbortController();
  const callOff = deadline(subtaskTimeout, () => overdue.abort(new Halt("The subtask's time is up.")));
  try {
    return await talk(
      run,
      {
        id: workConversation(subtask),
        role: "worker",
        subtask: subtask.spec.id,
        system: workerPrompt(run),
        brief: () => workerBrief(run, subtask),
        tools: [
          ...guardInputs(run, subtask, run.tools.working),
          askingForInputs(run, subtask, finish(run, subtask)),
          askUser(run, subtask),
          askingForInputs(run, subtask, giveUp),
        ],
        nudge: "A reply without a call ends nothing. Do the work with the tools, then call finish.",
        composer: guideFor(run, "worker")?.worker(subtask, checksOf(run, subtask.spec)),
      },
      AbortSignal.any([signal, overdue.signal]),
    );
  } catch (error) {
    if (error !== overdue.signal.reason) throw error;
    return {
      kind: "stuck",
      reason: `It ran past its deadline of ${formatDuration(subtaskTimeout)} (--subtask-timeout).`,
    };
  } finally {
    callOff();
  }
}

/** Works on a subtask until it is done or has failed. Throws a `Halt` if it has to stop or wait before that. */
export async function work(run: Run, subtask: SubtaskState, signal: AbortSignal): Promise<void> {
  const { id } = subtask.spec;
  const { generation } = subtask;
  run.journal.append({ type: "subtask_started", subtask: id });
  const ending = await converseInTime(run, subtask, signal);
  if (subtask.superseded || subtask.generation !== generation) return;

  const finished = ending.kind === "ended" ? finishSchema.safeParse(ending.value).data : undefined;
  if (finished) {
    const { summary, replan } = finished;
    run.journal.append({
      type: "subtask_ended",
      subtask: id,
      status: "done",
      note: summary,
      replan: replan || undefined,
    });
    return;
  }
  const evidence = evidenceOf(subtask.results);
  const failure = failureOf(ending) ?? "";
  const note = failure.includes(evidence) ? failure : `${failure}\nAt the last attempt:\n${evidence}`;
  run.journal.append({ type: "subtask_ended", subtask: id, status: "failed", note });
}
