import { useLayoutEffect, useRef } from "preact/hooks";
import { linkTo, type RunView, type SubtaskBrief, type SubtaskView } from "../documents.ts";
import { Checks } from "./checks.tsx";
import { Conversations } from "./conversations.tsx";
import { Files } from "./files.tsx";
import { useFirst } from "./long-lists.tsx";
import { Badge, Detail, Icon, Part, Quiet } from "./parts.tsx";
import { useDocument } from "./source.ts";

const MOST_CHIPS = 8;

interface OfRun {
  run: string;
  view: RunView;
}

/** Links to subtasks, each with its status. */
export function Chips({ run, view, ids }: OfRun & { ids: string[] }) {
  const wanted = new Set(ids);
  const chips = view.subtasks
    .filter(({ id }) => wanted.has(id))
    .map(({ id, status, word, title }) => (
      <a key={id} class="chip" href={linkTo({ run, subtask: id })} title={`${title}: ${word}`}>
        <Icon status={status} />
        {id}
      </a>
    ));
  const [first, more] = useFirst(`${ids.length} from ${ids[0]}`, chips, MOST_CHIPS);
  return (
    <div class="chips">
      {first}
      {more}
    </div>
  );
}

/** A part that is absent must be `false`: an empty string is a node, and the parts after it would be made anew. */
function SubtaskBody({ run, view, brief, subtask }: OfRun & { brief: SubtaskBrief; subtask: SubtaskView }) {
  return (
    <>
      <p class="prose" dir="auto">
        {subtask.objective}
      </p>
      {subtask.steps.length > 0 && (
        <ol class="plain-steps">
          {subtask.steps.map((step, index) => (
            <li key={index}>{step}</li>
          ))}
        </ol>
      )}
      {subtask.note !== "" && (
        <Part title={["done", "undone"].includes(brief.word) ? "The worker's summary" : "Note"}>
          <p class="prose" dir="auto">
            {subtask.note}
          </p>
        </Part>
      )}
      {subtask.assumptions.length > 0 && (
        <Part title="Assumed">
          <p class="prose" dir="auto">
            {subtask.assumptions.join("\n")}
          </p>
        </Part>
      )}
      <Part title="Checks">
        {subtask.areChecksOld && <Quiet>As they were last run, before the subtask was started again:</Quiet>}
        {brief.word === "undone" && <Quiet>As they were before the undo:</Quiet>}
        <Checks checks={subtask.checks} />
        {subtask.earlierAttempts.map((failed, index) => (
          <Detail
            key={index}
            label={`Attempt ${index + 1}`}
            gist={failed[0] ? `failed: ${failed[0].description}` : "passed, and the work was reopened"}
          >
            <Checks checks={failed} />
          </Detail>
        ))}
      </Part>
      <Part title="Files">
        <Files run={run} files={subtask.files} />
      </Part>
      <Part title="Conversation">
        <Conversations run={run} briefs={subtask.conversations} ofSubtask />
      </Part>
      {subtask.setback && (
        <Part title="Why it was planned afresh">
          <p class="prose">{subtask.setback}</p>
        </Part>
      )}
      {brief.dependsOn.length > 0 && (
        <Part title="Depends on">
          <Chips run={run} view={view} ids={brief.dependsOn} />
        </Part>
      )}
    </>
  );
}

/** It takes the focus when it opens, and gives it back when it closes. */
export function SubtaskPanel({ run, view, brief, version }: OfRun & { brief: SubtaskBrief; version: string }) {
  const subtask = useDocument("subtask", run, brief.id, version);
  const panel = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement);
  const returnTo = useRef<Element | null>(null);
  const close = () => {
    const known = opener.current?.isConnected && opener.current !== document.body;
    returnTo.current = known ? opener.current : document.querySelector(".node[aria-current]");
    location.hash = linkTo({ run });
  };
  useLayoutEffect(() => {
    panel.current?.focus({ preventScroll: true });
    const onKey = (event: KeyboardEvent) => event.key === "Escape" && close();
    addEventListener("keydown", onKey);
    return () => {
      removeEventListener("keydown", onKey);
      // On a narrow screen the page can take the focus only once the panel has gone.
      queueMicrotask(() => returnTo.current instanceof HTMLElement && returnTo.current.focus());
    };
  }, []);
  return (
    <aside class="card panel subtask" ref={panel} tabIndex={-1} aria-label={brief.title}>
      <header>
        <Badge status={brief.status} word={brief.superseded ? "dropped by a replan" : brief.word} />
        <span class="gist">
          Subtask {brief.number} · {brief.id}
        </span>
        <button type="button" class="close" onClick={close} aria-label="Close" title="Close (Esc)">
          ×
        </button>
      </header>
      <h2 dir="auto">{brief.title}</h2>
      {subtask ? <SubtaskBody run={run} view={view} brief={brief} subtask={subtask} /> : <Quiet>Loading…</Quiet>}
    </aside>
  );
}

export function RunPanel({ run, view }: OfRun) {
  return (
    <aside class="card panel" aria-label="About this run">
      <h2>About this run</h2>
      <Quiet>Choose a subtask for its checks, files and conversation.</Quiet>
      <Part title="Goal">
        <p class="prose goal" dir="auto">
          {view.goal}
        </p>
      </Part>
      {view.requirements.length > 0 && (
        <Part title="Requirements">
          {view.requirements.map(({ text, coveredBy }, index) => (
            <div key={index} class="requirement">
              <p dir="auto">{text}</p>
              <Chips run={run} view={view} ids={coveredBy} />
            </div>
          ))}
        </Part>
      )}
      {view.checks.length > 0 && (
        <Part title="Checks on the whole run">
          <Checks checks={view.checks} />
        </Part>
      )}
      <Part title="Model and usage">
        <dl class="facts">
          {view.setup.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </Part>
    </aside>
  );
}
