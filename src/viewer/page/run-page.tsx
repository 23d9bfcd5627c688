import { useContext } from "preact/hooks";
import { linkTo, type Place, type RunIndex, type RunSummary, type RunView } from "../documents.ts";
import { Conversations } from "./conversations.tsx";
import { FileBody, FileFacts, Files } from "./files.tsx";
import { Within } from "./memory.ts";
import { Overview } from "./overview.tsx";
import { Badge, Detail, LOOK_OF_PHASE, Markdown, Quiet, Time } from "./parts.tsx";
import { useDocument } from "./source.ts";
import { Standing } from "./standing.tsx";

function Report({ summary, language }: { summary: RunSummary; language?: string }) {
  const blocks = useDocument("report", summary.id, "", summary.version);
  return (
    <article class="card report" lang={language}>
      {blocks ? <Markdown blocks={blocks} /> : <Quiet>Loading…</Quiet>}
    </article>
  );
}

function RunFiles({ run, view, path }: { run: string; view: RunView; path?: string }) {
  const file = view.files.find((each) => each.path === path);
  if (file) {
    return (
      <section class="card one-file">
        <header>
          <h2>
            <a href={linkTo({ run, view: "files" })}>Files</a> / {file.path}
          </h2>
          <FileFacts file={file} />
        </header>
        <FileBody key={file.path} run={run} file={file} />
      </section>
    );
  }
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

interface Props {
  summary: RunSummary;
  place: Place;
  index: RunIndex;
}

function Body({ summary, view, place, index }: Props & { view: RunView }) {
  switch (place.view) {
    case "report":
      return <Report summary={summary} language={view.language} />;
    case "files":
      return <RunFiles run={summary.id} view={view} path={place.file} />;
    case "conversations":
      return (
        <section class="card list">
          <h2>Conversations</h2>
          <Conversations run={summary.id} briefs={view.conversations} />
        </section>
      );
    default:
      return <Overview summary={summary} view={view} now={index.now} selected={place.subtask} />;
  }
}

function Loaded(props: Props) {
  const { id, version } = props.summary;
  const view = useDocument("run", id, "", version);
  const within = [useContext(Within), props.place.view, props.place.file].join("/");
  if (!view) return <Quiet>Loading…</Quiet>;
  return (
    <Within.Provider value={within}>
      <Body {...props} view={view} />
    </Within.Provider>
  );
}

export function RunPage(props: Props) {
  const { id, phase, phaseWord, standing, facts } = props.summary;
  const isToldByReport = props.place.view === "report" && standing?.questions.length === 0;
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
      {!isToldByReport && <Standing summary={props.summary} index={props.index} />}
      {facts && <Loaded {...props} />}
    </>
  );
}
