import { bullets, paragraphs, pipeTable } from "../../text/markdown.ts";
import { oneLine } from "../../text/plain.ts";
import type { Report } from "./summary.ts";
import { cellTable, comparisonTable, notesOn, type Table } from "./tables.ts";

export function renderMarkdown(report: Report): string {
  const blocks = ["# Evaluation report", table(cellTable(report)), bullets(notesOn(report).map(asText))];
  if (report.comparisons.length > 0) {
    blocks.push(`## Paired differences in ${report.metric}`, table(comparisonTable(report.comparisons)));
  }
  return `${paragraphs(...blocks)}\n`;
}

function table({ columns, rows }: Table): string {
  return pipeTable(
    columns.map((column) => asText(column.title)),
    rows.map((row) => row.map((text, index) => (columns[index]?.numeric ? text : asText(text)))),
    columns.map((column) => (column.numeric ? "--:" : "---")),
  );
}

/** No link, image, tag, emphasis or table cell can come of it. */
function asText(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]|~$@]|:(?=\/\/)|(?<=www)\./gi, "\\$&")
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;");
}
