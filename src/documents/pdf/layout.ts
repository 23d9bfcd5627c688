/** A PDF holds only pieces of text at positions. This puts them back into lines, and a table's cells into columns. */

export interface PrintedItem {
  str: string;
  dir?: string;
  transform: number[];
  width: number;
}

interface Span {
  left: number;
  right: number;
}

/** Words with no wide gap between them. `y` is the baseline, and grows upwards. */
interface Cell extends Span {
  text: string;
  y: number;
  size: number;
}

type Line = [Cell, ...Cell[]];

const MAX_WRAPPED_LINES = 12;

const isLevel = (a: Cell, b: Cell) => Math.abs(a.y - b.y) <= Math.max(a.size, b.size) * 0.7;
const overlap = (a: Span, b: Span) => Math.min(a.right, b.right) - Math.max(a.left, b.left);

function cellsOf(items: PrintedItem[]): Cell[] {
  const cells: Cell[] = [];
  let spaced = false;
  for (const { str: text, transform, width } of items) {
    if (text.trim() === "") {
      spaced = true;
      continue;
    }
    const [a = 1, b = 0, , , x = 0, y = 0] = transform;
    const size = Math.hypot(a, b) || 1;
    // Measured along and across the writing direction, so that a table turned sideways keeps its rows.
    const left = (x * a + y * b) / size;
    const piece = { text, left, right: left + width, y: (y * a - x * b) / size, size };
    const last = cells.at(-1);
    if (last && isLevel(last, piece) && Math.abs(left - last.right) <= size) {
      // Unmarked, a footnote's raised 1 would turn 350 into 3501.
      const raised = size < last.size * 0.9 && piece.y - last.y > size * 0.2;
      const joint = spaced || left - last.right > size * 0.15 ? " " : raised ? "^" : "";
      Object.assign(last, piece, { text: last.text + joint + text, left: last.left });
    } else cells.push(piece);
    spaced = false;
  }
  return cells;
}

/** The lines of a cell that wraps between two neighbours in its row, if one starts at `start`. */
function wrappedAt(cells: Cell[], start: number, before: Cell): Cell[] {
  const lines: Cell[] = [];
  for (const cell of cells.slice(start, start + MAX_WRAPPED_LINES + 1)) {
    const [top, above] = [lines[0], lines.at(-1)];
    if (top && above && lines.every(({ right }) => right < cell.left)) {
      const spansRow = before.y <= top.y + top.size && before.y >= above.y - above.size;
      return spansRow && isLevel(before, cell) ? lines : [];
    }
    // Two figures on top of each other would read as one.
    const continues = !above || (cell.y < above.y && !(/\d$/.test(above.text) && /^\d/.test(cell.text)));
    if (cell.left < before.right || !continues) break;
    lines.push(cell);
  }
  return [];
}

function linesOf(cells: Cell[]): Line[] {
  const lines: Line[] = [];
  let taken = 0;
  for (const [at, cell] of cells.entries()) {
    if (at < taken) continue;
    const line = lines.at(-1);
    const before = line?.at(-1);
    const wrapped = before ? wrappedAt(cells, at, before) : [];
    if (line && before && wrapped.length > 1) {
      line.push({ ...cell, ...spanOf(wrapped), text: wrapped.map(({ text }) => text).join(" "), y: before.y });
      taken = at + wrapped.length;
    } else if (line && before && isLevel(before, cell)) line.push(cell);
    else lines.push([cell]);
  }
  return lines;
}

function spanOf(spans: Span[]): Span {
  return { left: Math.min(...spans.map(({ left }) => left)), right: Math.max(...spans.map(({ right }) => right)) };
}

/** Runs of lines that may be one table. A wide gap, a heading or a line of prose ends a run. */
function blocksOf(lines: Line[]): Line[][] {
  const blocks: Line[][] = [];
  for (const [at, line] of lines.entries()) {
    const [[first], block, above] = [line, blocks.at(-1), lines[at - 1]?.[0]];
    const row = block?.findLast((each) => each.length > 1);
    const isProse = line.length === 1 && row?.filter((cell) => overlap(cell, first) > 0).length !== 1;
    const isHeading = line.length === 1 && first.size > (above?.size ?? 0) * 1.1;
    const isNear = above !== undefined && Math.abs(above.y - first.y) < first.size * 5;
    if (block && row && isNear && !isProse && !isHeading) block.push(line);
    else blocks.push([line]);
  }
  return blocks;
}

/** From the lines that leave no cell empty. None, if those do not agree. */
function columnsOf(block: Line[]): Span[] {
  const length = Math.max(...block.map((line) => line.length));
  const full = block.filter((line) => line.length === length);
  const columns = Array.from({ length }, (_, at) => spanOf(full.flatMap((line) => line[at] ?? [])));
  return columns.every(({ left }, at) => left > (columns[at - 1]?.right ?? -Infinity)) ? columns : [];
}

/** An empty cell keeps its tab: without it, a credit would read as a debit. */
function lineText(line: Line, columns: Span[]): string {
  const places = line.map((cell) => {
    const under = columns.findIndex((column) => overlap(column, cell) > 0);
    // A figure that is set to the right may be clear of a heading that is set to the left.
    return under >= 0 ? under : columns.findLastIndex(({ left }) => left <= cell.left);
  });
  const steps = places.map((place, at) => place - (places[at - 1] ?? 0));
  const fits = steps.every((step, at) => step >= Math.min(at, 1));
  return line.map(({ text }, at) => "\t".repeat(fits ? (steps[at] ?? 0) : Math.min(at, 1)) + text).join("");
}

/** Lines in the order that they were printed, with a tab between columns. */
export function layOut(items: PrintedItem[]): string {
  return blocksOf(linesOf(cellsOf(items)))
    .flatMap((block) => {
      const columns = columnsOf(block);
      return block.map((line) => lineText(line, columns));
    })
    .join("\n");
}
