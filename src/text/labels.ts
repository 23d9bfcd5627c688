/** The page uses this too, so it imports nothing of Node's. */
import { sharedStart } from "./shared-start.ts";

const cut = (text: string, max: number) =>
  text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;

const UNFINISHED_WORD = /[\p{N}\p{Lu}\p{Ll}\p{M}]*$|[\ud800-\udbff]$/u;

/**
 * By id, a label of at most `max` characters for each title. Where cutting the end off would make two the same, the
 * start goes instead; and where the titles themselves are the same, the id stands in.
 */
export function distinctLabels(items: { id: string; title: string }[], max: number): Map<string, string> {
  const sorted = items
    .map(({ id, title }) => ({ id, title: title.replace(/\s+/g, " ").trim() }))
    .sort((a, b) => (a.title < b.title ? -1 : 1));
  const labelOf = ({ id, title }: { id: string; title: string }, at: number) => {
    const neighbours = [sorted[at - 1]?.title, sorted[at + 1]?.title];
    if (neighbours.includes(title)) return id.length > max ? `…${id.slice(1 - max)}` : id;
    const shared = Math.max(...neighbours.map((other) => sharedStart(title, other)));
    const word = title.slice(0, shared).replace(UNFINISHED_WORD, "").length;
    if (title.length <= max || (shared < max - 1 && word < max / 2)) return cut(title, max);
    const tail = title.indexOf(" ", title.length - max) + 1;
    const from = Math.max(tail > 0 ? Math.min(word, tail) : word, shared - max + 4);
    return cut(`${from > 0 ? "…" : ""}${title.slice(from)}`, max);
  };
  return new Map(sorted.map((item, at) => [item.id, labelOf(item, at)]));
}
