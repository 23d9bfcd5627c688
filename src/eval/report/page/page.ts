import { counted } from "../../../text/amounts.ts";
import { byContender, type Cell, type Contender, keyOf, type Report } from "../summary.ts";
import { cellTable, comparisonTable, intervalText, notesOn, scoreText, trialCount, trialTable } from "../tables.ts";
import { type Html, html, tableHtml } from "./html.ts";
import { STYLE } from "./style.ts";
import { trialView } from "./trial-view.ts";

/** Shared equally among the trials, so that a browser can open the page however many there are. */
const ALL_TRACES_CHARS = 12_000_000;
const COMPARISONS_SHOWN = 15;

const HEAD = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evaluation report</title>${STYLE}</head><body>`;

/** The page in pieces. One trial's details are in memory at a time. */
export async function* renderPage(report: Report): AsyncGenerator<string> {
  yield html`${HEAD}${overview(report)}`.markup;
  const groups = byContender(report.trials);
  for (const [number, cell] of report.cells.entries()) {
    const rows = groups.get(keyOf(cell)) ?? [];
    const id = `cell-${number}`;
    const title = `${cell.harness} with ${cell.model}`;
    yield html`<section id="${id}"><nav><a href="#overview">Report</a></nav><h1>${title}</h1>
${tableHtml(trialTable(rows, report.graders), (row) => `#${id}-${row}`)}</section>\n`.markup;
    for (const [position, row] of rows.entries()) {
      const view = await trialView(row, report.graders, ALL_TRACES_CHARS / report.trials.length);
      yield html`<section id="${id}-${position}">
<nav><a href="#overview">Report</a> / <a href="#${id}">${title}</a></nav>${view}</section>\n`.markup;
    }
  }
  yield "</body></html>\n";
}

function overview(report: Report): Html {
  const tasks = new Set(report.trials.map((row) => row.task)).size;
  return html`<section id="overview"><h1>Evaluation report</h1>
<p class="quiet">${counted(report.trials.length, "trial")} of ${counted(tasks, "task")}. Choose a cell to see its trials.</p>
<h2>${report.metric === "combined" ? "Combined score" : "Outcome"} by harness and model</h2>${grid(report)}
<h2>Ranking</h2>${tableHtml(cellTable(report), (row) => `#cell-${row}`)}
<ul class="notes">${notesOn(report).map((note) => html`<li>${note}</li>`)}</ul>
${comparisons(report)}</section>\n`;
}

function grid({ cells, metric }: Report): Html {
  const harnesses = [...new Set(cells.map((cell) => cell.harness))];
  const models = [...new Set(cells.map((cell) => cell.model))];
  const square = (place: Contender) => {
    const number = cells.findIndex((cell) => keyOf(cell) === keyOf(place));
    const cell = cells[number];
    return html`<td>${cell && html`<a href="#cell-${number}">${gauge(cell, metric)}</a>`}</td>`;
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

function comparisons({ comparisons: all, metric }: Report): Html | false {
  if (all.length === 0) return false;
  const rest = all.slice(COMPARISONS_SHOWN);
  const more = html`<details><summary>${rest.length} more</summary>${tableHtml(comparisonTable(rest))}</details>`;
  return html`<h2>Paired differences in ${metric}</h2>
${tableHtml(comparisonTable(all.slice(0, COMPARISONS_SHOWN)))}${rest.length > 0 && more}`;
}
