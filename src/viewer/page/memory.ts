/** What the address does not hold of the reader's place: open folds, searches, drafts and scroll. It lasts as long as the tab. */
import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";

const STORE = `milepost ${location.pathname}`;
const SCROLLERS = ["html", ".graph", ".timeline", ".panel"];
/** How long a view may take to load, and still be scrolled to where it was. */
const RESTORE_MS = 5000;

const memory = new Map<string, unknown>();

/** Names the part of the page that a component is in, so that two folds with the same label are told apart. */
export const Within = createContext("");

/** As `useState`, but the value outlasts a reload, and a visit to another view. */
export function useRemembered<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const key = `${useContext(Within)}/${name}`;
  const [, setChanges] = useState(0);
  const set = (value: Value) => {
    memory.set(key, value);
    setChanges((count) => count + 1);
  };
  return [memory.has(key) ? (memory.get(key) as Value) : initial, set];
}

/** A browser may refuse storage, or have no room. The page then only forgets. */
function keepInStorage(): void {
  try {
    for (const [key, value] of JSON.parse(sessionStorage.getItem(STORE) ?? "[]")) memory.set(key, value);
  } catch {
    return;
  }
  addEventListener("pagehide", () => sessionStorage.setItem(STORE, JSON.stringify([...memory])));
}

let restoring: AbortController | undefined;
let isNewVisit = true;

/** Whether the reader came here by a link, and not by Back or a reload. Only then may a view scroll itself. */
export const cameByLink = (): boolean => isNewVisit;

/** The content comes after the view does, so this goes on until it has, or the reader takes over. */
function restore(tops: number[]): void {
  restoring = new AbortController();
  const { signal } = restoring;
  const until = performance.now() + RESTORE_MS;
  const stop = restoring.abort.bind(restoring);
  for (const type of ["wheel", "touchstart", "pointerdown", "keydown", "focusin"])
    addEventListener(type, ({ target }) => !(target as Element).matches?.(".panel") && stop(), { signal });
  const step = () => {
    if (signal.aborted || performance.now() > until) return stop();
    for (const [index, selector] of SCROLLERS.entries())
      document.querySelector(selector)?.scrollTo({ top: tops[index] });
    requestAnimationFrame(step);
  };
  step();
}

const viewOf = (address: string) =>
  address
    .replace(/&?subtask=[^&]*/, "")
    .replace(/run=\d+&?/, "")
    .split("#")[1] ?? "";

/** Each entry of the tab's history gets a number, under which its scroll is kept. */
export function keepPlace(): void {
  keepInStorage();
  history.scrollRestoration = "manual";
  let visit = "";
  const save = () =>
    memory.set(
      visit,
      SCROLLERS.map((selector) => document.querySelector(selector)?.scrollTop ?? 0),
    );
  function arrive(event?: HashChangeEvent): void {
    restoring?.abort();
    isNewVisit = history.state === null;
    if (isNewVisit) history.replaceState(`scroll ${Math.random()}`, "");
    visit = history.state;
    if (!isNewVisit && memory.has(visit)) restore(memory.get(visit) as number[]);
    else if (event && viewOf(event.oldURL) !== viewOf(event.newURL)) scrollTo(0, 0);
    if (isNewVisit) save();
  }
  addEventListener("hashchange", arrive);
  addEventListener("scroll", () => restoring?.signal.aborted !== false && save(), { capture: true });
  arrive();
}
