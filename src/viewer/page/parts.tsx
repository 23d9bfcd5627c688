import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Status } from "../../plan/plan.ts";
import type { Html, Phase } from "../documents.ts";
import { useRemembered, Within } from "./memory.ts";

/** Each status has a shape of its own, so that colour is never the only sign. */
const GLYPHS: Record<Status, string> = {
  pending: "",
  running: "M8 4.5V8l2.4 1.5",
  done: "M4.9 8.2l2.1 2.1 4.1-4.4",
  failed: "M5.6 5.6l4.8 4.8m0-4.8l-4.8 4.8",
  blocked: "M6.3 5.5v5m3.4-5v5",
  cancelled: "M5 8h6",
};

export const LOOK_OF_PHASE: Record<Phase, Status> = {
  running: "running",
  done: "done",
  answered: "pending",
  undone: "cancelled",
  unfinished: "failed",
  damaged: "failed",
  misconfigured: "failed",
  paused: "blocked",
  interrupted: "blocked",
  cancelled: "cancelled",
};

export function Icon({ status }: { status: Status }) {
  return (
    <svg class={`icon ${status}`} viewBox="0 0 16 16" aria-hidden="true">
      <circle cx="8" cy="8" r="7" />
      <path d={GLYPHS[status]} />
    </svg>
  );
}

export function Badge({ status, word = status }: { status: Status; word?: string }) {
  return (
    <span class={`badge ${status}`}>
      <Icon status={status} />
      {word}
    </span>
  );
}

export function Time({ at }: { at: string }) {
  return (
    <time dateTime={at}>{new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}</time>
  );
}

function goToNote({ target, currentTarget }: MouseEvent & { currentTarget: HTMLElement }): void {
  const number = target instanceof HTMLElement && target.dataset.toNote;
  if (number) currentTarget.querySelector<HTMLElement>(`[data-note="${number}"]`)?.focus();
}

/** A block is keyed by its content, so an update keeps the elements, and any selection, of those that are the same. */
export function Markdown({ blocks }: { blocks: Html[] }) {
  const seen = new Map<Html, number>();
  return (
    // biome-ignore lint/a11y: the clicks come from the footnotes' buttons, which take keys too.
    <div class="markdown" onClick={goToNote}>
      {blocks.map((html) => {
        seen.set(html, (seen.get(html) ?? 0) + 1);
        return <div key={`${seen.get(html)}${html}`} dir="auto" dangerouslySetInnerHTML={{ __html: html }} />;
      })}
    </div>
  );
}

/** A disclosure whose body is made, and its documents loaded, only while it is open. `name` tells it from its siblings. */
export function Fold(props: {
  name: string;
  summary: ComponentChildren;
  children: ComponentChildren;
  class?: string;
  open?: boolean;
}) {
  const [open, setOpen] = useRemembered(props.name, props.open ?? false);
  const within = `${useContext(Within)}/${props.name}`;
  return (
    <details class={`fold ${props.class ?? ""}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {open && (
        <div class="fold-body">
          <Within.Provider value={within}>{props.children}</Within.Provider>
        </div>
      )}
    </details>
  );
}

/** A fold of one step or detail, headed by a label and perhaps the gist of what it holds. */
export function Detail(props: {
  label: string;
  name?: string;
  gist?: string;
  open?: boolean;
  children: ComponentChildren;
}) {
  const { label, name = label, gist, open, children } = props;
  const summary = (
    <>
      <span class="label">{label}</span>
      {gist !== undefined && <bdi class="gist">{gist}</bdi>}
    </>
  );
  return (
    <Fold class="step" name={name} summary={summary} open={open}>
      {children}
    </Fold>
  );
}

export function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="part">
      <h3>{title}</h3>
      {children}
    </section>
  );
}

export function Quiet({ children }: { children: ComponentChildren }) {
  return <p class="quiet">{children}</p>;
}
