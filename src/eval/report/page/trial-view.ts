import { readdir, readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { messageOf } from "../../../errors.ts";
import { counted } from "../../../text/amounts.ts";
import { clip, headAndTail } from "../../../text/clip.ts";
import type { Grade, GraderResult } from "../../matrix/result.ts";
import { readLeft, readTrial, trialLayout } from "../../matrix/store.ts";
import { readTrace } from "../../proxy/trace.ts";
import type { OracleCheck } from "../../task/contract.ts";
import type { TrialRow } from "../rows.ts";
import { scoreText, trialTable } from "../tables.ts";
import { type Html, html } from "./html.ts";
import { traceView } from "./trace-view.ts";

const OUTPUTS_SHOWN = 40;
const REPLY_CHARS = 3000;

/** A trial's scores, checks, judge's notes, reply, outputs and trace, the last in about `traceChars` characters. */
export async function trialView(row: TrialRow, graders: string[], pageDir: string, traceChars: number): Promise<Html> {
  const trial = await readTrial(row.dir);
  const failure = (error: unknown) => html`<p class="fail">${messageOf(error)}</p>`;
  const trace = await readTrace(trialLayout(row.dir).trace).then((read) => traceView(read, traceChars), failure);
  const timeouts = trial?.run.rounds.some((round) => round.ended === "timeout") ? ["The harness ran out of time."] : [];
  const remarks = [row.reason ?? [], row.notes, timeouts, trial?.run.warnings ?? []].flat();
  return html`<h1>${row.task}, repeat ${row.repeat}</h1>
${factsView(row, graders)}
${remarks.map((remark) => html`<p class="quiet">${clip(remark, 2000)}</p>`)}
${Object.entries(trial?.grade?.graders ?? {}).map(([name, result]) => graderView(name, result))}
${trial?.grade && judgeView(trial.grade)}
${await replyView(row.dir, trial?.run.rounds.length ?? 0, traceChars)}
${row.ran && html`<h2>Outputs</h2>${await outputsView(row.dir, pageDir).catch(failure)}`}
<h2>Trace</h2>${trace}`;
}

/** Its row of the table of trials, as a list that wraps on a narrow screen. */
function factsView(row: TrialRow, graders: string[]): Html {
  const { columns, rows } = trialTable([row], graders);
  const facts = columns.map(({ title }, column) => html`<div><dt>${title}</dt><dd>${rows[0]?.[column]}</dd></div>`);
  return html`<dl class="facts">${facts}</dl>`;
}

/** What the harness told its user, which is what a false "done" is to be held against. */
async function replyView(dir: string, round: number, maxChars: number): Promise<Html | false> {
  const printed = await readFile(join(trialLayout(dir).logs, `${round}.stdout`), "utf8").catch(() => "");
  const text = headAndTail(printed.trim(), Math.min(REPLY_CHARS, Math.max(200, maxChars / 4)));
  return text !== "" && html`<h2>What it printed last</h2><pre class="raw">${text}</pre>`;
}

/** The links are relative, so they work wherever the whole results folder is. */
async function outputsView(dir: string, pageDir: string): Promise<Html> {
  const { workspace, logs, trace } = trialLayout(dir);
  const link = (path: string, text: string) =>
    html`<a href="./${relative(pageDir, path).split(sep).map(encodeURIComponent).join("/")}">${clip(text, 200)}</a>`;
  const { files = [], more = 0 } = (await readLeft(dir)) ?? {};
  const items = files.slice(0, OUTPUTS_SHOWN).map(({ path, change, bytes }) => {
    const name = change === "removed" ? clip(path, 200) : link(join(workspace, path), path);
    return html`<li>${name} <small>${change}${bytes !== undefined && `, ${counted(bytes, "byte")}`}</small></li>`;
  });
  const unlisted = files.length - items.length + more;
  const printed = (await readdir(logs).catch(() => [])).filter((name) => /^\d+\.std/.test(name));
  return html`<ul class="outputs">${items}${unlisted > 0 && html`<li class="quiet">and ${unlisted} more</li>`}</ul>
<p>${link(workspace, "The workspace")}${printed.map((name) => html` · ${link(join(logs, name), name)}`)} · ${link(trace, "trace.jsonl")}</p>`;
}

function graderView(name: string, result: GraderResult): Html {
  if (!result.ok) return html`<h2>Checks: ${name}</h2><p class="fail">${clip(result.reason, 2000)}</p>`;
  return html`<h2>Checks: ${name}, ${scoreText(result.outcome)}</h2>
<div class="scroll"><table><tbody>${result.result.checks.map(checkRow)}</tbody></table></div>`;
}

function checkRow({ id, label, pass, weight, detail }: OracleCheck): Html {
  const text = typeof detail === "string" ? detail : detail != null && JSON.stringify(detail);
  const state = pass ? "pass" : "fail";
  return html`<tr><td class="${state}">${state}</td><td>${clip(label || id, 300)}</td><td class="n quiet">${weight ? `weight ${weight}` : ""}</td>
<td class="quiet">${text && clip(text, 600)}</td></tr>`;
}

function judgeView({ judge, judgement }: Grade): Html | undefined {
  if (!judgement) return undefined;
  const heading = html`<h2>Judge: ${judge}</h2>`;
  if (judgement.status === "unscored") {
    const raw = judgement.rawReply && html`<pre class="raw">${headAndTail(judgement.rawReply, 3000)}</pre>`;
    return html`${heading}<p class="fail">${judgement.reason}</p>${raw}`;
  }
  const scores = Object.entries({ ...judgement.scores, quality: judgement.quality })
    .filter(([, score]) => score !== undefined)
    .map(([name, score]) => `${name} ${scoreText(score)}`);
  return html`${heading}<p class="quiet">${scores.join(" · ")}</p><pre>${headAndTail(judgement.notes, 6000)}</pre>`;
}
