import { useContext } from "preact/hooks";
import { formatCount } from "../../text/amounts.ts";
import { linkTo, type RunSummary, type RunView, type SubtaskBrief } from "../documents.ts";
import { PlanGraph } from "./graph.tsx";
import { useFirst, useSearch } from "./long-lists.tsx";
import { useRemembered, Within } from "./memory.ts";
import { Meters } from "./meters.tsx";
import { Audit, Gist } from "./outcome.tsx";
import { Chips, RunPanel, SubtaskPanel } from "./panels.tsx";
import { Icon, Quiet } from "./parts.tsx";
import { Timeline } from "./timeline.tsx";

/** A bigger plan is a list, in which what needs a look comes first. */
const MOST_DRAWN = 250;
const FIRST_ROWS = 50;
const URGENCY = ["failed", "blocked", "running", "pending", "cancelled", "undone", "done"];

interface OfPlan {
  run: string;
  subtasks: SubtaskBrief[];
  selected?: string;
}

/** In a long plan, a press on a status shows only the subtasks that have it. */
function Legend(props: { subtasks: SubtaskBrief[]; only: string; choose?: (word: string) => void }) {
  const { subtasks, only, choose } = props;
  return (
    <ul class="legend">
      {URGENCY.map((word) => {
        const alike = subtasks.filter((subtask) => subtask.word === word);
        if (!alike[0]) return null;
        const count = [<Icon key="icon" status={alike[0].status} />, `${formatCount(alike.length)} ${word}`];
        return (
          <li key={word}>
            {choose ? (
              <button type="button" aria-pressed={word === only} onClick={() => choose(word === only ? "" : word)}>
                {count}
              </button>
            ) : (
              count
            )}
          </li>
        );
      })}
    </ul>
  );
}

function PlanList({ run, subtasks, selected }: OfPlan) {
  const urgent = subtasks.toSorted((a, b) => URGENCY.indexOf(a.word) - URGENCY.indexOf(b.word));
  const [first, more] = useFirst("subtasks", urgent, FIRST_ROWS);
  if (subtasks.length === 0) return <Quiet>No subtask matches.</Quiet>;
  return (
    <nav class="graph plan-list" aria-label="Subtasks">
      {first.map(({ id, number, title, status, word }) => (
        <a
          key={id}
          class={status}
          href={linkTo({ run, subtask: id })}
          aria-current={id === selected ? "true" : undefined}
        >
          <Icon status={status} />
          <span class="quiet">{number}</span>
          <bdi>{title}</bdi>
          <span class="verdict">{word}</span>
        </a>
      ))}
      {more}
    </nav>
  );
}

function Charts({
  summary,
  view,
  workedMs,
  selected,
}: {
  summary: RunSummary;
  view: RunView;
  workedMs: number;
  selected?: string;
}) {
  const run = summary.id;
  const planned = view.subtasks.filter(({ superseded }) => !superseded);
  const dropped = view.subtasks.filter(({ superseded }) => superseded).map(({ id }) => id);
  const { found, field, isSought } = useSearch("subtask", planned, ({ id, title }) => `${id} ${title}`);
  const [chosen, choose] = useRemembered("status", "");
  const only = planned.some(({ word }) => word === chosen) ? chosen : "";
  const shown = found.filter(({ word }) => only === "" || word === only);
  const isNarrowed = isSought || only !== "";
  const ids = new Set(shown.map(({ id }) => id));
  const lanes = isNarrowed ? view.lanes.filter(({ subtask = "" }) => ids.has(subtask)) : view.lanes;
  const Plan = isNarrowed || planned.length > MOST_DRAWN ? PlanList : PlanGraph;
  return (
    <>
      <section class="card">
        <header>
          <h2>Plan</h2>
          <Legend subtasks={planned} only={only} choose={field ? choose : undefined} />
        </header>
        {field}
        {planned.length > 0 && <Plan run={run} subtasks={shown} selected={selected} />}
        {planned.length === 0 && (
          <Quiet>{summary.phase === "running" ? "The planner is at work." : "There is no plan."}</Quiet>
        )}
        {dropped.length > 0 && (
          <footer>
            <span class="quiet">Dropped by a replan</span>
            <Chips run={run} view={view} ids={dropped} />
          </footer>
        )}
      </section>
      <section class="card">
        <header>
          <h2>Timeline</h2>
        </header>
        {view.lanes.length > 0 && (
          <Timeline run={run} view={view} lanes={lanes} workedMs={workedMs} selected={selected} />
        )}
        {view.lanes.length === 0 && <Quiet>No work has started.</Quiet>}
      </section>
    </>
  );
}

export function Overview(props: { summary: RunSummary; view: RunView; now: string; selected?: string }) {
  const { summary, view, now, selected } = props;
  const run = summary.id;
  const live = summary.phase === "running";
  const workedMs = view.spending.workedMs + (live ? Math.max(0, Date.parse(now) - Date.parse(view.updatedAt)) : 0);
  const brief = view.subtasks.find(({ id }) => id === selected);
  const within = `${useContext(Within)}/${selected}`;
  const outcome = [<Gist key="gist" run={run} view={view} />, <Audit key="audit" run={run} view={view} />];
  const charts = <Charts key="charts" summary={summary} view={view} workedMs={workedMs} selected={selected} />;
  return (
    <>
      <Meters view={view} workedMs={workedMs} />
      <div class="overview">
        <div class="charts">{live ? [charts, ...outcome] : [...outcome, charts]}</div>
        <Within.Provider value={within}>
          {brief && <SubtaskPanel key={brief.id} run={run} view={view} brief={brief} version={summary.version} />}
          {!brief && <RunPanel run={run} view={view} />}
        </Within.Provider>
      </div>
    </>
  );
}
