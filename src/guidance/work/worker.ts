import { posix } from "node:path";
import { commandsOf } from "../../checks/command.ts";
import { kindOf } from "../../checks/kinds.ts";
import { subtaskOf } from "../../journal/queries.ts";
import type { Conversation, RunState, SubtaskState } from "../../journal/state.ts";
import { ancestors } from "../../plan/graph.ts";
import type { Check } from "../../plan/plan.ts";
import { clip } from "../../text/clip.ts";
import { fileNamesIn } from "../../text/file-names.ts";
import { isText, startsOf } from "../files.ts";
import { METHOD_STEPS, type Method } from "../methods.ts";
import { REPORT } from "../plan/form.ts";
import { refuseUnexplained } from "../plan/parts.ts";
import type { Session } from "../procedure.ts";
import { frozen, requestOf, type Situation } from "../situation.ts";
import { answer, figureOut } from "./answer.ts";
import { approachTo } from "./approach.ts";
import { budget } from "./budget.ts";
import { runCommand } from "./command.ts";
import { edit } from "./edit.ts";
import { confirmSources } from "./relevance.ts";
import { repair } from "./repair.ts";
import type { Do } from "./task.ts";
import { write } from "./write.ts";

const DO: Record<Method, Do> = {
  write,
  read: answer,
  budget,
  calculate: figureOut,
  edit,
  fix: repair,
  run: runCommand,
};

const MAX_SOURCE_CHARS = 9000;
/** The first subtask sets the course, and the latest are the likeliest to be built on. */
const EARLIER = { subtasks: 3, firstChars: 700, laterChars: 250 };

function earlierWork(session: Session, before: SubtaskState[], sources: string[]): string {
  const shown = before.filter((_, at) => at === 0 || at >= before.length - EARLIER.subtasks);
  const lines = shown.map(({ spec, note }, at) => {
    const made = spec.steps.includes(METHOD_STEPS.edit) ? [] : spec.outputs.filter(isText);
    const [file] = startsOf(session, made.filter((path) => !sources.includes(path)).slice(0, 1));
    const text = (file?.text.replace(/^#.*/, "") ?? note).replace(/[\s*#|]+|-{3,}/g, " ").trim();
    return `- ${spec.title}: ${clip(text, at === 0 ? EARLIER.firstChars : EARLIER.laterChars)}`;
  });
  return lines.join("\n");
}

/** What commands altered or deleted in the subtask's other conversations, unless the user has spoken since. */
function alteredBefore({ conversations }: RunState, own: Conversation): Set<string> {
  const heardAtStart = own.heard - own.notes.filter(({ instruction }) => instruction).length;
  const changes = [...conversations.values()]
    .filter(({ id, subtask, heard }) => id !== own.id && subtask === own.subtask && heard >= heardAtStart)
    .flatMap(({ turns }) => turns.flatMap(({ calls }) => [...calls.values()]))
    .flatMap(({ result }) => result?.changed ?? []);
  const made = changes.filter(({ how }) => how === "created").map(({ path }) => path);
  return new Set(changes.map(({ path }) => path).filter((path) => !made.includes(path)));
}

/** A small model cannot tell whether "my progress in progress.md" means the run's own, so the user is told what was taken. */
function onRecords({ state, isRecord }: Situation): { assumptions?: string[] } {
  const names = fileNamesIn(state.goal).filter((name) => name !== REPORT && isRecord(name));
  const assumptions = names.map(
    (name) => `${name} means Milepost's record of this run. For anything else, name another file.`,
  );
  return names.length > 0 ? { assumptions } : {};
}

/** What the checks found, without the advice around it, which is meant for a model that calls tools. */
function evidenceIn(text: string): string | undefined {
  return /^- [\s\S]*?(?=\n(Mend the work|The plan was revised)|$(?![\s\S]))/m.exec(text)?.[0];
}

/** Does the subtask and calls `finish`, again with the checks' evidence for as long as that leaves attempts. */
export async function work(
  session: Session,
  situation: Situation,
  subtask: SubtaskState,
  checks: Check[],
): Promise<never> {
  const { state } = situation;
  const { spec, setback = "" } = subtask;
  const { heard, notes } = session.conversation;
  await refuseUnexplained(session, situation);
  const needed = ancestors(state.plan, spec.id);
  const before = state.plan.subtasks.filter(({ id }) => needed.includes(id)).map(({ id }) => subtaskOf(state, id));
  const files = [...new Set([...state.inputs, ...before.flatMap((each) => each.spec.outputs)])];
  const { method, words, sources, outputs, language, subject } = await approachTo(
    session,
    frozen(situation, files),
    spec,
    checks,
  );
  const others = before.filter((each) => each.spec.title !== spec.title);
  // An instruction that bears on this subtask has it started afresh, so later ones must not change its questions.
  const request = requestOf(situation, heard - notes.filter(({ instruction }) => instruction).length, subject);
  const isWhole = !subject && words === spec.title && state.plan.subtasks.every(({ title }) => title === spec.title);
  const isNamed = (path: string) => path !== "" && `${request}\n${words}`.includes(posix.basename(path));
  const task = {
    session,
    request,
    title: spec.title,
    language,
    sources,
    files,
    altered: alteredBefore(state, session.conversation),
    earlier: earlierWork(session, others, sources),
    commands: commandsOf(checks),
    guarded: checks.filter((check) => kindOf(check)?.baseline).map(({ path }) => String(path)),
    today: state.startedAt.slice(0, 10),
    room: Math.min(MAX_SOURCE_CHARS, situation.contextTokens),
  };
  if (["read", "calculate", "edit"].includes(method) && before.length === 0) await confirmSources(task);
  const isUsers = (path: string) => state.inputs.includes(path) || Boolean(state.baseline.outputs.get(path));
  const isBegun = (path: string) => isUsers(path) || others.some((each) => each.spec.outputs.includes(path));
  const begun = new Map(outputs.filter(isBegun).map((path) => [path, { isUsers: isUsers(path) }]));

  const caveats = subject ? {} : onRecords(situation);

  for (let fault = evidenceIn(setback); ; ) {
    const summaries: string[] = [];
    for (const output of outputs) {
      const own = isNamed(output) && !words.includes(output) ? `${words} (${output})` : words;
      const part = outputs.length > 1 ? `${words}\nOnly the file ${output}` : isWhole ? undefined : own;
      const points = isWhole ? spec.title.split("; ") : [];
      const file = { points, output, isNamed: isNamed(output), begun: begun.get(output) };
      // What the user has in a file stays, unless they ask for it to go.
      const isTheirs =
        (isUsers(output) || (isBegun(output) && !isText(output))) && (method === "write" || method === "read");
      summaries.push(await DO[isTheirs ? "edit" : method]({ ...task, ...file, part, fault }));
    }
    fault = evidenceIn(session.call("finish", { summary: summaries.join(" "), ...caveats }).output);
  }
}
