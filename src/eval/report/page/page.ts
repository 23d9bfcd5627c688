import { counted } from "../../../text/amounts.ts";
import { notesOn } from "../notes.ts";
import { byContender, type Contender, keyOf, type TrialRow } from "../rows.ts";
import type { Cell, Report } from "../summary.ts";
import {
  cellTable,
  checkTable,
  comparisonTable,
  intervalText,
  scoreText,
  type Table,
  taskTable,
  trialCount,
  trialTable,
} from "../tables.ts";
import { type Html, html, tableHtml } from "./html.ts";
import { SCRIPT, SCRIPT_HASH } from "./script.ts";
import { STYLE } from "./style.ts";
import { trialView } from "./trial-view.ts";

/** Shared equally among the trials, so that a browser can open the page however many there are. */
const ALL_TRACES_CHARS = 12_000_000;
const ROWS_SHOWN = 15;

const HEAD = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src '${SCRIPT_HASH}'">
<title>Evaluation report</title>${STYLE}</head><body>`;

const BACK = html`<a href="#overview">Report</a>`;

/** The address of a trial's view. */
type Anchors = Map<TrialRow | undefined, string>;

/** The page, for the results folder `dir`, in pieces. One trial's details are in memory at a time. */
export async function* renderPage(report: Report, dir: string): AsyncGenerator<string> {
  const groups = byContender(report.trials);
  const rowsOf = report.cells.map((cell) => groups.get(keyOf(cell)) ?? []);
  const anchors: Anchors = new Map(rowsOf.flatMap((rows, cell) => rows.map((row, at) => [row, `#cell-${cell}-${at}`])));
  const trials = (rows: TrialRow[]) =>
    filtered(trialTable(rows, report.graders), (row, column) => column === 0 && (anchors.get(rows[row]) ?? false));

  yield html`${HEAD}${overview(report, rowsOf, anchors)}
<section id="trials"><nav>${BACK}</nav><h1>All trials</h1>${trials(report.trials)}</section>\n`.markup;
  for (const [number, { harness, model }] of report.cells.entries()) {
    const [id, title, rows] = [`cell-${number}`, `${harness} with ${model}`, rowsOf[number] ?? []];
    yield html`<section id="${id}"><nav>${BACK}</nav><h1>${title}</h1>${trials(rows)}</section>\n`.markup;
    for (const [position, row] of rows.entries()) {
      const view = await trialView(row, report.graders, dir, ALL_TRACES_CHARS / report.trials.length);
      yield html`<section id="${id}-${position}">
<nav>${BACK} / <a href="#${id}">${title}</a></nav>${view}</section>\n`.markup;
    }
  }
  yield `<script>${SCRIPT}</script></body></html>\n`;
}

function overview(report: Report, rowsOf: TrialRow[][], anchors: Anchors): Html {
  const { trials, metric, failingChecks } = report;
  const byTask = taskTable(report);
  // A mean leads to its worst trial, which is the one to learn from.
  const worstOf = (row: number, column: number) => {
    const ofTask = rowsOf[column - 1]?.filter(({ task }) => task === byTask.rows[row]?.[0]) ?? [];
    return anchors.get(ofTask.sort((a, b) => (a[metric] ?? -1) - (b[metric] ?? -1))[0]) ?? false;
  };
  return html`<section id="overview"><h1>Evaluation report</h1>
<p class="quiet"><a href="#trials">${counted(trials.length, "trial")}</a> of ${counted(byTask.rows.length, "task")}. Choose a cell to see its trials.</p>
<h2>${metric === "combined" ? "Combined score" : "Outcome"} by harness and model</h2>${grid(report)}
<h2>Ranking</h2>${tableHtml(cellTable(report), (row, column) => column === 0 && `#cell-${row}`)}
<ul class="notes">${notesOn(report).map((note) => html`<li>${note}</li>`)}</ul>
${folded(`Paired differences in ${metric}`, comparisonTable(report.comparisons))}
<h2>By task: ${metric}</h2>${tableHtml(byTask, worstOf)}
${folded("The checks that fail most", checkTable(failingChecks))}</section>\n`;
}

/** With a filter for each column of words that differ. */
function filtered(table: Table, linkOf: (row: number, column: number) => string | false): Html {
  const filters = table.columns.map(({ title, numeric }, column) => {
    const values = numeric ? [] : [...new Set(table.rows.map((row) => row[column] ?? ""))].sort();
    const options = values.map((value) => html`<option value="${value}">${value}</option>`);
    return (
      values.length > 1 &&
      html`<label>${title} <select data-column="${column}"><option>all</option>${options}</select></label>`
    );
  });
  return html`<div class="filters" hidden>${filters}<output></output></div>${tableHtml(table, linkOf)}`;
}

function folded(title: string, { columns, rows }: Table): Html | false {
  const rest = rows.slice(ROWS_SHOWN);
  const more = html`<details><summary>${rest.length} more</summary>${tableHtml({ columns, rows: rest })}</details>`;
  const first = tableHtml({ columns, rows: rows.slice(0, ROWS_SHOWN) });
  return rows.length > 0 && html`<h2>${title}</h2>${first}${rest.length > 0 && more}`;
}

function grid({ cells, metric }: Report): Html {
  const harnesses = [...new Set(cells.map((cell) => cell.harness))];
  const models = [...new Set(cells.map((cell) => cell.model))];
  const square = (place: Contender) => {
    const number = cells.findIndex((cell) => keyOf(cell) === keyOf(place));
    const cell = cells[number];
    return html`<td>${cell && html`<a href="#cell-${number}" data-harness="${place.harness}">${gauge(cell, metric)}</a>`}</td>`;
  };
  const rows = models.map(
    (model) => html`<tr><th scope="row">${model}</th>${harnesses.map((harness) => square({ harness, model }))}</tr>\n`,
  );
  return html`<div class="scroll"><table class="grid">
<thead><tr><td></td>${harnesses.map((harness) => html`<th scope="col">${harness}</th>`)}</tr></thead>
<tbody>${rows}</tbody></table></div>`;
}

/** The mean as a dot on a line from 0 to 1, and the interval as a band around it. */
function gauge(cell: Cell, metric: Report["metric"]): Html {
  const score = cell[metric];
  const at = (value: number) => `${(value * 100).toFixed(1)}%`;
  const [low, high] = score?.interval?.map(at) ?? [];
  const band = low && html`<line class="range" x1="${low}" x2="${high}" y1="5" y2="5"/>`;
  const dot = score && html`<circle cx="${at(score.mean)}" cy="5" r="4"/>`;
  return html`<b>${scoreText(score?.mean)}</b> <small>${intervalText(score)}</small>
<svg aria-hidden="true"><line x1="0" x2="100%" y1="5" y2="5"/>${band}${dot}</svg>
<small>trials: ${trialCount(cell, metric)}</small>`;
}
