import { bullets, paragraphs, pipeTable } from "../../text/markdown.ts";
import { oneLine } from "../../text/plain.ts";
import { notesOn } from "./notes.ts";
import type { Report } from "./summary.ts";
import { cellTable, checkTable, comparisonTable, type Table, taskTable } from "./tables.ts";

const CHECKS_SHOWN = 20;

export function renderMarkdown(report: Report): string {
  const blocks = ["# Evaluation report", table(cellTable(report)), bullets(notesOn(report).map(asText))];
  if (report.comparisons.length > 0) {
    blocks.push(`## Paired differences in ${report.metric}`, table(comparisonTable(report.comparisons)));
  }
  if (report.trials.length > 0) blocks.push(`## By task: ${report.metric}`, table(taskTable(report)));
  if (report.failingChecks.length > 0) {
    blocks.push("## The checks that fail most", table(checkTable(report.failingChecks.slice(0, CHECKS_SHOWN))));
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
