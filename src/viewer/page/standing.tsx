/** The top of every view: where the run stands, what it asks, and what to do next. */
import { formatDuration } from "../../text/amounts.ts";
import { linkTo, type QuestionView, type RunIndex, type RunSummary, type StandingView } from "../documents.ts";
import { AnswerForm, Controls } from "./control.tsx";
import { LOOK_OF_PHASE, Quiet } from "./parts.tsx";

const QUIET_MS = 60_000;

function Question({ run, question, canAnswer }: { run: string; question: QuestionView; canAnswer: boolean }) {
  const { subtask, title, text, outline } = question;
  return (
    <div class="question">
      <p class="prose">
        <strong>
          A question{" "}
          {title ? (
            <>
              about <a href={linkTo({ run, subtask })}>{title}</a>
            </>
          ) : (
            "for you"
          )}
          :
        </strong>{" "}
        <bdi>{text}</bdi>
      </p>
      {outline && <pre dir="auto">{outline}</pre>}
      {canAnswer && <AnswerForm run={run} question={question} />}
    </div>
  );
}

function NextSteps({ next, folder }: { next: StandingView["next"]; folder?: string }) {
  if (next.length === 0) return null;
  return (
    <div class="next">
      {next.map(({ purpose, commands }) => (
        <p key={purpose}>
          {purpose}:{" "}
          {commands.flatMap((command, index) => [index > 0 && ", then ", <code key={command}>{command}</code>])}
        </p>
      ))}
      <Quiet>In a terminal, in {folder ?? "the workspace"}</Quiet>
    </div>
  );
}

export function Standing({ summary, index }: { summary: RunSummary; index: RunIndex }) {
  const { id: run, phase, reason, standing, facts } = summary;
  if (!standing) return <p class="notice prose failed">{reason}</p>;
  const { headline, remarks, questions, waiting, next } = standing;
  const actions = index.control ? standing.actions : [];
  const quietMs = phase === "running" && facts ? Date.parse(index.now) - Date.parse(facts.updatedAt) : 0;
  const isHeldUp = questions.length > 0 || (phase === "running" && reason !== "");
  return (
    <section class={`notice standing ${isHeldUp ? "blocked" : LOOK_OF_PHASE[phase]}`} aria-label="Where it stands">
      <p class="prose">
        <strong>{headline}.</strong> {[reason, ...remarks].filter(Boolean).join(" ")}
        {quietMs > QUIET_MS && ` Its last sign of life was ${formatDuration(quietMs)} ago.`}
      </p>
      <div aria-live="polite">
        {questions.map((question) => (
          <Question
            key={`${question.subtask} ${question.at}`}
            run={run}
            question={question}
            canAnswer={actions.includes("steer")}
          />
        ))}
        {waiting.map((text, at) => (
          <p key={at} class="prose waiting">
            Saved, and not delivered yet: <bdi>{text}</bdi>
          </p>
        ))}
      </div>
      <NextSteps next={next} folder={index.folder} />
      {actions.length > 0 && (
        <Controls run={run} actions={actions} canSteer={!questions.some(({ outline }) => outline)} />
      )}
    </section>
  );
}
