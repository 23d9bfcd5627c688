/** Reads CSV and its relatives as spreadsheets and people save them. */
import { pipeline } from "node:stream/promises";
import { messageOf, Refusal } from "../errors.ts";

export interface DelimitedRow {
  cells: string[];
  /** The line that it ends on, from 1. */
  line: number;
}

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_ROWS = 60;
const SAMPLE_CHARS = 1024 * 1024;
/** A quote that is never closed would otherwise draw the rest of the file into memory. */
const MAX_ROW_BYTES = 16 * 1024 * 1024;

export const filledCells = ({ cells }: DelimitedRow) => cells.filter((cell) => cell !== "");

/** The commonest number of cells among rows that hold something, and the share of those rows that have it. */
export function usualWidth(rows: DelimitedRow[]): { width: number; share: number } {
  const widths = rows.filter((row) => filledCells(row).length > 0).map(({ cells }) => cells.length);
  const times = (width: number) => widths.filter((each) => each === width).length;
  const [width = 1] = [...new Set(widths)].sort((a, b) => times(b) - times(a) || b - a);
  return { width, share: times(width) / Math.max(1, widths.length) };
}

/** Counts the wanted column names in a row: the best clue to the delimiter. */
type NamesFound = (row: DelimitedRow) => number;

const LENIENT = { ltrim: true, relax_quotes: true, relax_column_count: true };

const plainLineEnds = (text: string) => text.replace(/\r\n?/g, "\n");
const notCsv = (error: unknown) => new Refusal(`It is not valid CSV. ${messageOf(error)}.`);

function rowOf(cells: string[], { lines }: { lines: number }): DelimitedRow {
  return { cells: cells.map((cell) => cell.trim()), line: lines };
}

async function rowsOf(body: string, delimiter: string, to?: number): Promise<DelimitedRow[]> {
  const { parse } = await import("csv-parse/sync");
  const rows: DelimitedRow[] = [];
  const on_record = (cells: string[], info: { lines: number }) => void rows.push(rowOf(cells, info));
  parse(body, { ...LENIENT, on_record, delimiter, to });
  return rows;
}

/** From a file's start. Excel reads a first line such as "sep=;" as the delimiter, and `body` is without that. */
async function dialectOf(text: string, namesFound: NamesFound): Promise<{ delimiter: string; body: string }> {
  const [hint = "", declared] = /^"?sep=(.)"?(?=[\r\n])/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  if (declared) return { delimiter: declared, body };
  const fitOf = (rows: DelimitedRow[], delimiter: string) => {
    const { width, share } = usualWidth(rows);
    // On a tie the comma loses: it also occurs within the cells of other files, as their decimal mark.
    return Math.max(0, ...rows.map(namesFound)) * 2 + (width > 1 ? share + (delimiter === "," ? 0 : 0.01) : 0);
  };
  let best = { delimiter: ",", fit: -1 };
  for (const delimiter of DELIMITERS) {
    const rows = await rowsOf(body, delimiter, SAMPLE_ROWS).catch(() => undefined);
    const fit = rows ? fitOf(rows, delimiter) : 0.5;
    if (fit > best.fit) best = { delimiter, fit };
  }
  return { delimiter: best.delimiter, body };
}

export async function delimiterOf(text: string): Promise<string> {
  return (await dialectOf(plainLineEnds(text), () => 0)).delimiter;
}

/** Every row, blank ones too. */
export async function readDelimited(text: string, namesFound: NamesFound = () => 0): Promise<DelimitedRow[]> {
  const { delimiter, body } = await dialectOf(plainLineEnds(text), namesFound);
  return rowsOf(body, delimiter).catch((error) => Promise.reject(notCsv(error)));
}

/** The first piece is long enough to tell the dialect from, and a CRLF is never split between two. */
async function* withPlainLineEnds(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let [held, wanted] = ["", SAMPLE_CHARS];
  for await (const piece of pieces) {
    held += piece;
    if (held.length < wanted || held.endsWith("\r")) continue;
    yield plainLineEnds(held);
    [held, wanted] = ["", 0];
  }
  yield plainLineEnds(held);
}

/** {@link readDelimited} for a file of any size. `onStart` sees its first characters, and may refuse it. */
export async function streamDelimited(
  pieces: AsyncIterable<string>,
  {
    namesFound,
    onStart,
    onRow,
  }: { namesFound: NamesFound; onStart(text: string): void; onRow(row: DelimitedRow): void },
): Promise<void> {
  const { CsvError, Parser } = await import("csv-parse");
  const texts = withPlainLineEnds(pieces);
  try {
    const start = (await texts.next()).value ?? "";
    onStart(start);
    const { delimiter, body } = await dialectOf(start, namesFound);
    // Each row is taken as it is pushed. `on_record` would copy the parser's whole state for it, at twice the cost.
    const parser = new (class extends Parser {
      override push(cells: string[] | null): boolean {
        if (cells) onRow(rowOf(cells, this.info));
        return cells ? true : super.push(null);
      }
    })({ ...LENIENT, delimiter, max_record_size: MAX_ROW_BYTES });
    await pipeline(async function* () {
      yield body;
      yield* texts;
    }, parser.resume());
  } catch (error) {
    throw error instanceof CsvError ? notCsv(error) : error;
  } finally {
    await texts.return(undefined);
  }
}
