import { useEffect } from "preact/hooks";
import { linkTo, type Place, type RunIndex, type RunSummary } from "../documents.ts";
import { ConnectionNote, ConnectionTrouble } from "./connection.tsx";
import { Within } from "./memory.ts";
import { Badge, LOOK_OF_PHASE, Quiet, Time } from "./parts.tsx";
import { usePlace } from "./place.ts";
import { RunPage } from "./run-page.tsx";
import { useIndex } from "./source.ts";

const VIEWS = [
  { label: "Overview", view: undefined },
  { label: "Report", view: "report" },
  { label: "Files", view: "files" },
  { label: "Conversations", view: "conversations" },
  { label: "Runs", view: "runs" },
];

function Runs({ runs }: { runs: RunSummary[] }) {
  return (
    <section class="card list">
      <h1>Runs</h1>
      {runs.map(({ id, phase, phaseWord, reason, facts }) => (
        <a key={id} class="run" href={linkTo({ run: id })}>
          <span class="run-title" dir="auto">
            {facts?.title ?? reason}
          </span>
          <span class="byline">
            <Badge status={LOOK_OF_PHASE[phase]} word={phaseWord} />
            <span>Run {Number(id)}</span>
            {facts && <Time at={facts.startedAt} />}
            {facts &&
              [facts.tally, facts.model, facts.usage].filter(Boolean).map((fact) => <span key={fact}>{fact}</span>)}
          </span>
        </a>
      ))}
    </section>
  );
}

function Main({ index, summary, place }: { index: RunIndex; summary?: RunSummary; place: Place }) {
  if (!summary) {
    return (
      <section class="empty">
        <h1>No run yet</h1>
        <Quiet>
          Start one in <code>{index.folder}</code> with <code>milepost run "your goal"</code>. It will appear here.
        </Quiet>
      </section>
    );
  }
  if (place.view === "runs") return <Runs runs={index.runs} />;
  const latest = summary === index.runs[0];
  const key = `${summary.id} ${summary.facts?.startedAt}`;
  return (
    <Within.Provider value={key}>
      {!latest && (
        <p class="notice pending">
          This is an earlier run. <a href={linkTo({})}>Go to the latest</a>
        </p>
      )}
      <RunPage key={key} summary={summary} place={place} index={index} />
    </Within.Provider>
  );
}

export function App() {
  const { index, connection, problem } = useIndex();
  const place = usePlace();
  const summary = index?.runs.find(({ id }) => id === place.run) ?? index?.runs[0];
  const isBehind = connection !== "live" && connection !== "export";
  const word = summary?.standing?.questions.length ? "Question" : summary?.phaseWord;
  const title = [isBehind ? "Disconnected" : word, index?.workspace, "Milepost"].filter(Boolean).join(" · ");
  useEffect(() => {
    document.title = title;
  }, [title]);
  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 16 16" aria-hidden="true">
            <path fill-rule="evenodd" d="M3 15V6a5 5 0 0 1 10 0v9zM5.5 6.5V8h5V6.5zm0 3V11h5V9.5z" />
          </svg>
          Milepost <span class="gist">{index?.workspace}</span>
        </span>
        {summary && (
          <nav class="tabs" aria-label="Views">
            {VIEWS.map(({ label, view }) => (
              <a
                key={label}
                href={linkTo({ run: summary.id, view })}
                aria-current={view === place.view ? "page" : undefined}
              >
                {label}
              </a>
            ))}
          </nav>
        )}
        <ConnectionNote connection={connection} now={index?.now} />
      </header>
      <main class={place.view ? "narrow" : ""}>
        <ConnectionTrouble connection={connection} now={index?.now} problem={problem} />
        {index && <Main index={index} summary={summary} place={place} />}
      </main>
    </>
  );
}
