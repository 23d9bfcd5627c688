import type { RunSummary, RunView } from "../documents.ts";
import { Conversations } from "./conversations.tsx";
import { Files } from "./files.tsx";
import { Overview } from "./overview.tsx";
import { Badge, Detail, LOOK_OF_PHASE, Markdown, Quiet, Time } from "./parts.tsx";
import { linkTo, type Place } from "./place.ts";
import { useDocument } from "./source.ts";

function Report({ summary }: { summary: RunSummary }) {
  const blocks = useDocument("report", summary.id, "", summary.version);
  return <article class="card report">{blocks ? <Markdown blocks={blocks} /> : <Quiet>Loading…</Quiet>}</article>;
}

function RunFiles({ run, view }: { run: string; view: RunView }) {
  return (
    <section class="card list">
      <h2>Files</h2>
      <Files run={run} files={view.files} />
      {view.unread.length > 0 && (
        <Detail label={`Input files that nobody read (${view.unread.length})`}>
          <pre>{view.unread.join("\n")}</pre>
        </Detail>
      )}
    </section>
  );
}

function Questions({ run, view, latest }: { run: string; view: RunView; latest: boolean }) {
  return (
    <div aria-live="polite">
      {view.questions.map(({ subtask, text }) => (
        <div key={subtask} class="notice blocked">
          <p>
            <strong>
              A question from <a href={linkTo({ run, subtask })}>{subtask}</a>:
            </strong>{" "}
            <bdi>{text}</bdi>
          </p>
          {latest && (
            <Quiet>
              Answer it with <code>milepost steer --to {subtask} "your answer"</code>
            </Quiet>
          )}
        </div>
      ))}
    </div>
  );
}

interface Props {
  summary: RunSummary;
  place: Place;
  now: string;
  /** Only the latest run can be steered. */
  latest: boolean;
}

function Body({ summary, view, place, now }: Props & { view: RunView }) {
  switch (place.view) {
    case "report":
      return <Report summary={summary} />;
    case "files":
      return <RunFiles run={summary.id} view={view} />;
    case "conversations":
      return (
        <section class="card list">
          <h2>Conversations</h2>
          <Conversations run={summary.id} briefs={view.conversations} />
        </section>
      );
    default:
      return <Overview summary={summary} view={view} now={now} selected={place.subtask} />;
  }
}

function Loaded(props: Props) {
  const { id, version } = props.summary;
  const view = useDocument("run", id, "", version);
  if (!view) return <Quiet>Loading…</Quiet>;
  return (
    <>
      <Questions run={id} view={view} latest={props.latest} />
      <Body {...props} view={view} />
    </>
  );
}

export function RunPage(props: Props) {
  const { id, phase, phaseWord, reason, facts } = props.summary;
  return (
    <>
      <header class="heading">
        <p class="byline">
          <span role="status">
            <Badge status={LOOK_OF_PHASE[phase]} word={phaseWord} />
          </span>
          <span>Run {Number(id)}</span>
          {facts && <Time at={facts.startedAt} />}
          {facts && <span>{facts.model}</span>}
        </p>
        <h1 dir="auto">{facts?.title ?? "This run cannot be read"}</h1>
      </header>
      {reason && <p class={`notice prose ${LOOK_OF_PHASE[phase]}`}>{reason}</p>}
      {facts && <Loaded {...props} />}
    </>
  );
}
