/** Fills pages with slices of content, and puts each footnote at the foot of the page that first cites it. */

/** A line of text, a row of a table or a figure: the least that stays in one piece. */
export interface Slice {
  height: number;
  /** The space above it, which is dropped at the top of a page. */
  before?: number;
  keepsWithNext?: boolean;
  startsPage?: boolean;
  notes?: number[];
  /** What stands above it at the top of a page: its table's header. */
  header?: Slice[];
  draw(top: number): void;
}

interface Page {
  /** `top` counts from the top of the room for text. */
  body: { slice: Slice; top: number }[];
  notes: Slice[];
}

export const NOTES_GAP = 14;

export const heightOf = (slices: Slice[]): number =>
  slices.reduce((sum, { height, before = 0 }) => sum + height + before, 0);

/** Slices that are to stay together, as far as they fit half a page. */
function groupsOf(slices: Slice[], room: number): Slice[][] {
  const groups: Slice[][] = [];
  for (const slice of slices) {
    const last = groups.at(-1);
    const fits =
      last &&
      (heightOf(last) < room * 0.15 ? heightOf([...last, slice]) <= room : heightOf([...last, slice]) < room / 2);
    if (last?.at(-1)?.keepsWithNext && !slice.startsPage && fits) last.push(slice);
    else groups.push([slice]);
  }
  return groups;
}

export function paginate(slices: Slice[], noteSlices: (note: number) => Slice[], room: number): Page[] {
  const pages: Page[] = [];
  const cited = new Set<number>();
  let page: Page = { body: [], notes: [] };
  let used = 0;
  const turn = () => {
    page = { body: [], notes: [] };
    pages.push(page);
    used = 0;
  };
  const place = (slice: Slice) => {
    const top = used === 0 ? 0 : used + (slice.before ?? 0);
    page.body.push({ slice, top });
    used = top + slice.height;
  };
  const fits = (body: Slice[], notes: Slice[]) =>
    used +
      heightOf(body) +
      heightOf([...page.notes, ...notes]) +
      (page.notes.length + notes.length > 0 ? NOTES_GAP : 0) <=
    room;
  turn();
  for (const group of groupsOf(slices, room)) {
    const notes = group
      .flatMap((slice) => slice.notes ?? [])
      .filter((note) => cited.size < cited.add(note).size)
      .flatMap(noteSlices);
    if (used > 0 && (group[0]?.startsPage || !fits(group, notes))) {
      turn();
      group[0]?.header?.forEach(place);
    }
    group.forEach(place);
    for (const line of notes) {
      // A note that is longer than the page has room for goes on at the foot of the next.
      if (!fits([], [line])) turn();
      page.notes.push(line);
    }
  }
  return pages;
}
