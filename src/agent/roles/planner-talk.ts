/** What the planner can say to the user in place of a plan: a question, or an answer. */
import { z } from "zod";
import type { Accepted, Verdict } from "../../journal/events.ts";
import { conversationOf, ownWords } from "../../journal/queries.ts";
import { describeRounds } from "../../journal/rounds.ts";
import { PLANNER } from "../../journal/state.ts";
import type { RoleScript } from "../../loop/conversations.ts";
import { giveUpTool } from "../../loop/give-up.ts";
import { Halt } from "../../loop/host.ts";
import { callsOf, needsShortPrompts } from "../../model/model.ts";
import { digest } from "../../system/hash.ts";
import { headAndTail } from "../../text/clip.ts";
import { paragraphs } from "../../text/markdown.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { namesToExplain } from "./absent.ts";
import { part } from "./briefs.ts";
import type { RoleContext } from "./context.ts";
import { ANSWER_AUDITOR_PROMPT } from "./prompts.ts";
import { verdictTool } from "./reviewer.ts";

const MAX_QUESTIONS = 3;
const MAX_CHARS_FOR_AUDITOR = 4000;
const QUESTION_MARK = /[?？؟]/;

const asking = z.object({ question: z.string().trim().min(1) });
const answering = z.object({
  text: z.string().trim().min(1),
  not_files: z.array(z.string()).optional().describe("names in the question that look like files and are not"),
});

function askUserTool({ state, journal }: RoleContext, id: string): Tool<Accepted> {
  return defineTool({
    name: "ask_user",
    description:
      "Ask before you plan, but only if the goal has readings so different that a wrong guess would waste the work or do harm, and no file settles it. The user may be away for hours, so put all in one question. Otherwise plan: workers state what they assume.",
    input: asking,
    repeatable: true,
    run({ question }, { callId }) {
      const call = `${id} ${callId}`;
      const asked = state.questions.find((each) => each.call === call);
      if (asked?.answer !== undefined) return { output: "The user's answer follows.", barrier: true };
      if (!asked && state.questions.length >= MAX_QUESTIONS)
        return { output: "You have asked enough. Plan with what you know, or give_up.", failed: true };
      if (!asked) journal.append({ type: "user_asked", subtask: PLANNER, call, question, by: "planner" });
      throw new Halt("Waiting for the user.");
    },
  });
}

/** A fresh context, which sees the user's words and not the answer, says whether they ask for nothing but one. */
async function secondOpinion(context: RoleContext, signal: AbortSignal): Promise<Verdict | undefined> {
  const { state, conversations } = context;
  if (!state.settings.audit || context.guideFor("auditor")) return undefined;
  const brief = paragraphs(
    part("Earlier in this conversation", headAndTail(describeRounds(state.rounds), MAX_CHARS_FOR_AUDITOR)),
    part("The request", headAndTail(ownWords(state), MAX_CHARS_FOR_AUDITOR)),
  );
  const script: RoleScript<Verdict> = {
    id: `answer/${digest(brief)}`,
    role: "auditor",
    system: ANSWER_AUDITOR_PROMPT,
    brief: () => brief,
    tools: [verdictTool, giveUpTool],
    nudge: "Call verdict.",
  };
  const ending = await conversations.hold(script, context, signal);
  return "failure" in ending ? undefined : ending;
}

/** Why the goal cannot be taken for a mere question. In doubt it is work, which costs more and is checked. */
async function signOfWork(context: RoleContext, id: string, notFiles: string[], signal: AbortSignal) {
  const { state, workspace } = context;
  const calls = conversationOf(state, id).turns.flatMap(({ parts }) => callsOf(parts));
  const names = namesToExplain(state, workspace).filter((name) => !notFiles.includes(name));
  if (state.userChecks.length > 0) return "The user gave checks, which only work can pass.";
  if (state.branch) return "The user named a branch for the work.";
  if (calls.some(({ name }) => name === "submit_plan")) return "You have already found that this goal needs a plan.";
  if (names.length > 0)
    return `The goal names ${names.join(", ")}, which would have to be made or supplied (if that is no file, say so in not_files).`;
  const verdict = await secondOpinion(context, signal);
  if (verdict) return verdict.passed ? undefined : `The auditor finds that the goal asks for work: ${verdict.reason}`;
  return QUESTION_MARK.test(ownWords(state)) ? undefined : "The goal is not put as a question.";
}

function answerTool(context: RoleContext, id: string): Tool<Accepted> {
  const { state, journal } = context;
  return defineTool<z.infer<typeof answering>, Accepted>({
    name: "answer",
    description:
      "Reply in place of a plan, but only to a question that you can answer from what you know or have just read. It is shown as not checked. Never for a goal that asks to make, change, run or research something.",
    input: answering,
    repeatable: true,
    async run({ text, not_files = [] }, { signal }) {
      const sign = await signOfWork(context, id, not_files, signal);
      if (sign) return { output: `Refused. ${sign} Call submit_plan.`, failed: true };
      if (conversationOf(state, id).heard < state.instructions.length)
        return { output: "Not sent: the user has just said more, which follows.", failed: true, barrier: true };
      journal.append({ type: "goal_answered", text });
      return { output: "Sent.", ending: {} };
    },
  });
}

/** A small model would take either as a way out of planning, and `milepost plan` is asked for nothing but a plan. */
export function talkingTools(context: RoleContext, id: string): Tool<Accepted>[] {
  const isOffered = context.journal.file && !needsShortPrompts(context.conversations.modelOf("planner"));
  return isOffered ? [askUserTool(context, id), answerTool(context, id)] : [];
}
