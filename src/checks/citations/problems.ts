/** What the writer is told of the claims that are not borne out. */
import { quoted } from "../result.ts";
import type { Claim } from "./claims.ts";
import type { Place } from "./places.ts";
import type { Search } from "./search.ts";
import { hasScan, type Judged } from "./verdicts.ts";

function hint(claim: Claim, { source, text, around }: Place, search: Search): string {
  if (around !== undefined) return text === "" ? ", which is empty" : `, which holds ${quoted(text)}`;
  if (source.kind !== "pages") return "";
  const page = source.pages.findIndex((each) => search.has(claim, each.text, source));
  if (page >= 0) return ` (it is on ${source.unit ?? "page"} ${page + 1})`;
  return hasScan(source)
    ? ` (what a scan shows cannot be checked: if you read it there, cite it as [transcribed from ${source.name}])`
    : "";
}

export function notFound({ claim, problem, statement: { line, places } }: Judged, search: Search): string {
  if (problem) return `Line ${line}: ${problem}.`;
  if (places.length === 0)
    return `Line ${line}: ${claim.written} stands before arithmetic for another figure, and needs a citation of its own.`;
  const asTime = claim.kind === "figure" && claim.period ? ", as that length of time," : "";
  const what = claim.kind === "quotation" ? `the quotation ${quoted(claim.written)}` : claim.written + asTime;
  return `Line ${line}: ${what} is not in ${places.map((place) => place.name + hint(claim, place, search)).join(" or ")}.`;
}

/** A column of totals or scores fails in every row but for chance, and one mark in its heading mends them all. */
export function columnAdvice(judged: Judged[]): string[] {
  const cells = judged.filter(
    ({ statement, claim }) => statement.heading && !statement.working && claim.kind === "figure",
  );
  const columns = [...new Set(cells.map(({ statement }) => statement.series))].map((series) =>
    cells.filter(({ statement }) => statement.series === series),
  );
  const rows = (column: Judged[]) => new Set(column.map(({ statement }) => statement.sentence)).size;
  return columns
    .filter((column) => rows(column.filter(({ verdict }) => verdict === "missing")) > Math.max(1, rows(column) / 2))
    .map(
      ([first]) =>
        `Most figures under ${quoted(first?.statement.heading ?? "")} are not in their source. ` +
        "If you worked them out, follow each with its arithmetic.",
    );
}
