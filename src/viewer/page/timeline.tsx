import { useState } from "preact/hooks";
import { formatDuration } from "../../text/amounts.ts";
import { distinctLabels } from "../../text/labels.ts";
import { type Lane, linkTo, type Milestone, type RunView } from "../documents.ts";
import { moveFocus } from "./arrow-keys.ts";
import { useFirst } from "./long-lists.tsx";
import { Icon } from "./parts.tsx";
import { CHARACTER_WIDTH, useWidth } from "./width.ts";

const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
const MOST_TICKS = 7;
const FIRST_LANES = 200;

function ticksUpTo(totalMs: number): number[] {
  const seconds = TICK_SECONDS.find((each) => each * 1000 * MOST_TICKS >= totalMs);
  const step = seconds ? seconds * 1000 : Math.ceil(totalMs / MOST_TICKS / 86_400_000) * 86_400_000;
  return Array.from({ length: Math.floor((totalMs * 0.92) / step) + 1 }, (_, index) => index * step);
}

function percent(ms: number, totalMs: number): string {
  return `${(100 * ms) / Math.max(1, totalMs)}%`;
}

function Track({ lane, milestones, totalMs }: { lane: Lane; milestones: Milestone[]; totalMs: number }) {
  const spent = lane.spans.reduce((sum, { from, to = totalMs }) => sum + to - from, 0);
  return (
    <>
      <span class="track">
        {milestones.map(({ kind, workedMs }, index) => (
          <span key={index} class={`rule ${kind}`} style={{ left: percent(workedMs, totalMs) }} />
        ))}
        {lane.spans.map(({ from, to = totalMs, status }, index) => (
          <span
            key={index}
            class={`bar ${status}`}
            title={`${formatDuration(from)} to ${formatDuration(to)}: ${status === "pending" ? "stopped part-way" : status}`}
            style={{ left: percent(from, totalMs), width: percent(to - from, totalMs) }}
          />
        ))}
      </span>
      <span class="spent">{formatDuration(spent)}</span>
    </>
  );
}

function Axis({ milestones, totalMs }: { milestones: Milestone[]; totalMs: number }) {
  return (
    <div class="lane axis" aria-hidden="true">
      <span />
      <span class="track">
        {ticksUpTo(totalMs).map((ms) => (
          <span key={ms} class="tick" style={{ left: percent(ms, totalMs) }}>
            {formatDuration(ms)}
          </span>
        ))}
        {milestones.map(({ kind, title, mark, workedMs }, index) => (
          <span key={index} class={`pin ${kind}`} title={title} style={{ left: percent(workedMs, totalMs) }}>
            {mark}
          </span>
        ))}
      </span>
    </div>
  );
}

function Milestones({ milestones }: { milestones: Milestone[] }) {
  return (
    <ol class="milestones">
      {milestones.map(({ kind, title, mark, workedMs, lines: [first, ...rest] }, index) => (
        <li key={index}>
          <span class={`pin ${kind}`}>{mark}</span>
          <div>
            <p>
              <strong>{title}</strong> <span class="quiet">at {formatDuration(workedMs)}</span> <bdi>{first}</bdi>
            </p>
            {rest.length > 0 && <p class="quiet">{rest.join(" ")}</p>}
          </div>
        </li>
      ))}
    </ol>
  );
}

/** One lane for each subtask that has started. Bars that lie above one another ran at the same time. */
export function Timeline(props: { run: string; view: RunView; lanes: Lane[]; workedMs: number; selected?: string }) {
  const { run, view, workedMs: totalMs, selected } = props;
  const { milestones } = view;
  const [lanes, more] = useFirst("lanes", props.lanes, FIRST_LANES);
  const { box, width } = useWidth<HTMLElement>();
  const labels = distinctLabels(view.subtasks, Math.max(12, Math.floor((0.3 * width - 26) / CHARACTER_WIDTH)));
  const subtasks = new Map(view.subtasks.map((subtask) => [subtask.id, subtask]));
  const [tabStop, setTabStop] = useState(0);
  return (
    <>
      <nav class="timeline" aria-label="Timeline" ref={box} onKeyDown={moveFocus}>
        <Axis milestones={milestones} totalMs={totalMs} />
        {lanes.map((lane, index) => {
          const subtask = subtasks.get(lane.subtask ?? "");
          const status = subtask?.status ?? lane.spans.at(-1)?.status ?? "pending";
          return (
            <a
              key={lane.subtask ?? ""}
              class={subtask ? `lane ${subtask.word === "undone" ? "undone" : ""}` : "lane planning"}
              href={linkTo(subtask ? { run, subtask: subtask.id } : { run, view: "conversations" })}
              tabIndex={index === tabStop ? 0 : -1}
              aria-current={subtask && subtask.id === selected ? "true" : undefined}
              onFocus={() => setTabStop(index)}
            >
              <span class="lane-name">
                <Icon status={status} />
                <bdi class={subtask?.superseded ? "dropped" : ""} title={subtask?.title}>
                  {labels.get(lane.subtask ?? "") ?? "Planning"}
                </bdi>
                <span class="unseen">{subtask?.word ?? status}</span>
              </span>
              <Track lane={lane} milestones={milestones} totalMs={totalMs} />
            </a>
          );
        })}
        {more}
      </nav>
      {milestones.length > 0 && <Milestones milestones={milestones} />}
    </>
  );
}
