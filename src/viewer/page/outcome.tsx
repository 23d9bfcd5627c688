/** What came of a run: the report's first screen, and the audit. */
import type { ComponentChildren } from "preact";
import { formatCount } from "../../text/amounts.ts";
import { type AuditView, linkTo, type RunView } from "../documents.ts";
import { useFirst } from "./long-lists.tsx";
import { Chips } from "./panels.tsx";
import { Detail, Icon, Markdown, Part, Quiet } from "./parts.tsx";

const FIRST_ITEMS = 5;

interface OfRun {
  run: string;
  view: RunView;
}

/** An input that the run only read has no view. */
function FileLink({ run, view, path }: OfRun & { path: string }) {
  const isKept = view.files.some((each) => each.path === path);
  return isKept ? <a href={linkTo({ run, view: "files", file: path })}>{path}</a> : <code>{path}</code>;
}

function Items(props: {
  title: string;
  items: string[];
  show?: (item: string) => ComponentChildren;
  children?: ComponentChildren;
}) {
  const { title, items, show = (item) => item, children } = props;
  const [first, more] = useFirst(title, items, FIRST_ITEMS);
  if (items.length === 0) return null;
  return (
    <Part title={title}>
      <ul class="items">
        {first.map((item, index) => (
          <li key={index} dir="auto">
            {show(item)}
          </li>
        ))}
      </ul>
      {more}
      {children}
    </Part>
  );
}

export function Gist({ run, view }: OfRun) {
  const { answer, done, rest, notDone, toCheck, deliverables } = view.gist;
  if (answer) {
    return (
      <section class="card report">
        <Markdown blocks={answer} />
      </section>
    );
  }
  if ([done, notDone, toCheck].every(({ length }) => length === 0)) return null;
  const stuck = view.subtasks.filter(({ status, superseded }) => !superseded && ["failed", "blocked"].includes(status));
  return (
    <section class="card outcome" aria-label="Outcome">
      {done.length > 0 && (
        <Part title="What was done">
          <ul class="items">
            {done.map(({ id, title, summary }) => (
              <li key={id} dir="auto">
                <a href={linkTo({ run, subtask: id })}>{title}</a>: {summary}
              </li>
            ))}
          </ul>
          {rest > 0 && <Quiet>And {formatCount(rest)} more, in the plan below.</Quiet>}
        </Part>
      )}
      <Items title="Not done" items={notDone}>
        <Chips run={run} view={view} ids={stuck.map(({ id }) => id)} />
      </Items>
      <Items title="For you to check" items={toCheck} />
      <Items
        title="Deliverables"
        items={deliverables}
        show={(path) => <FileLink run={run} view={view} path={path} />}
      />
    </section>
  );
}

function Findings({ run, view, audit }: OfRun & { audit: AuditView["audits"][number] }) {
  return (
    <ul class="checks">
      {audit.findings.map(({ requirement, met, note, path, quote, command }, index) => (
        <li key={index} class={met ? "done" : "failed"}>
          <Icon status={met ? "done" : "failed"} />
          <div class="finding">
            <p dir="auto">{requirement}</p>
            {note && (
              <p class="quiet prose" dir="auto">
                {note}
              </p>
            )}
            {quote && <blockquote dir="auto">{quote}</blockquote>}
            {path && (
              <p class="quiet">
                In <FileLink run={run} view={view} path={path} />
              </p>
            )}
            {command && (
              <p class="quiet">
                {met ? "Exits 0" : "The auditor's test"}: <code>{command}</code>
              </p>
            )}
          </div>
          <span class="verdict">{met ? "met" : "not met"}</span>
        </li>
      ))}
      {audit.unverified?.map((requirement) => (
        <li key={requirement} class="pending">
          <Icon status="pending" />
          <p dir="auto">{requirement}</p>
          <span class="verdict">unverified</span>
        </li>
      ))}
    </ul>
  );
}

export function Audit({ run, view }: OfRun) {
  const { audits, doubts, areDoubtsCleared } = view.audit;
  if (audits.length + doubts.length === 0) return null;
  const standing = audits.find(({ stands }) => stands);
  return (
    <section class="card audit">
      <header>
        <h2>Audit</h2>
        <span class="tag">model-judged</span>
      </header>
      {standing?.findings.length ? (
        <>
          <Findings run={run} view={view} audit={standing} />
          <Quiet>For what is met, code verified only that the quotation is there and that the command exits 0.</Quiet>
        </>
      ) : (
        <Quiet>{standing?.verdict ?? "No audit holds for the work as it is now."}</Quiet>
      )}
      <Items title={areDoubtsCleared ? "Doubts that the audit cleared" : "Doubts"} items={doubts} />
      {audits
        .filter(({ stands }) => !stands)
        .map((audit) => (
          <Detail key={audit.number} label={`Audit ${audit.number} of ${audits.length}`} gist={audit.verdict}>
            <p>{audit.verdict}</p>
            <Findings run={run} view={view} audit={audit} />
          </Detail>
        ))}
    </section>
  );
}
