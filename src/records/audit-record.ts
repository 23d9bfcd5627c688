/** The audit and the workers' caveats, in the words that the records, the terminal and the page share. */
import { describeUnmet, standingAudit, statusOfAudit, unmetIn } from "../journal/audits.ts";
import type { Audit, Finding } from "../journal/events.ts";
import { plannedSubtasks, type RunState } from "../journal/state.ts";
import { plural } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { bullets } from "../text/markdown.ts";
import { inline, section, table } from "./markdown.ts";

const JUDGED = "model-judged, with verified evidence";

const sentence = (text: string) => (/[.!?。]$/.test(text) ? text : `${text}.`);

export function verdictInWords(audit: Audit): string {
  if (audit.noVerdict !== undefined) return sentence(`The work was not audited: ${clip(audit.noVerdict, 500)}`);
  const unmet = unmetIn(audit).map(describeUnmet);
  return unmet.length > 0
    ? sentence(`The audit by ${audit.model} (model-judged) found missing: ${clip(unmet.join("; "), 1000)}`)
    : `The work was audited by ${audit.model}: ${plural(audit.findings.length, "requirement")} met (${JUDGED}).`;
}

/** How the standing audit relates to the others. */
function sequelOf(state: RunState): string | undefined {
  const [standing, last] = [standingAudit(state), state.audits.at(-1)];
  if (standing && standing !== last)
    return sentence(
      `The work has gone on since, but the next audit had no verdict: ${clip(last?.noVerdict ?? "", 300)}`,
    );
  const wasMended = statusOfAudit(standing) === "passed" && state.audits.some((audit) => unmetIn(audit).length > 0);
  return wasMended ? "That was after mending what an earlier audit had found." : undefined;
}

/** For the closing line, in plain text. It is empty for a run that has not come as far as its audit. */
export function auditInWords(state: RunState): string {
  const audit = standingAudit(state);
  if (!audit && state.ended?.outcome !== "done") return "";
  const verdict = audit ? verdictInWords(audit) : "The work was not audited: the audit is off.";
  const lead = audit?.findings.length && unmetIn(audit).length === 0 ? "It had been told" : "Doubt";
  return [verdict, sequelOf(state), ...state.doubts.map((doubt) => `${lead}: ${doubt}`)].filter(Boolean).join(" ");
}

export function caveatsOf(state: RunState): { notDone: string[]; assumptions: string[] } {
  const subtasks = plannedSubtasks(state);
  return {
    notDone: subtasks.flatMap(({ notDone }) => notDone),
    assumptions: [...new Set(subtasks.flatMap(({ assumptions }) => assumptions))],
  };
}

export function evidenceInWords({ path, quote, command }: Finding): string {
  return [quote && `${path}: "${clip(quote, 200)}"`, command && `\`${clip(command, 200)}\` exits 0`]
    .filter(Boolean)
    .join("; ");
}

export function caveatsPart(state: RunState): string[] {
  const { notDone, assumptions } = caveatsOf(state);
  return [
    section("## Not done", bullets(notDone.map(inline))),
    section("## Assumptions", bullets(assumptions.map(inline))),
  ];
}

export function auditPart(state: RunState): string {
  const audit = standingAudit(state);
  const rows = (audit?.findings ?? []).map((finding) => [
    inline(finding.requirement),
    finding.met ? "met" : "NOT MET",
    inline(clip(finding.note, 600)),
    finding.met ? inline(evidenceInWords(finding)) : "",
  ]);
  rows.push(...(audit?.unverified ?? []).map((requirement) => [inline(requirement), "unverified", "", ""]));
  return section(
    "### Audit",
    table(["Requirement", "Finding", "Note", "Evidence"], rows),
    rows.length > 0
      ? "These findings are model-judged. Code verified only that each quotation is there and each command exits 0."
      : "",
  );
}

/** Then the reason for its ending says nothing that {@link auditInWords} does not. */
export function isEndedByAudit(state: RunState): boolean {
  return state.ended?.reason === auditInWords(state);
}

/** The fields that `status --json` and the library's result share. */
export function proofOf(state: RunState) {
  const audit = standingAudit(state);
  return { audit: statusOfAudit(audit), findings: audit?.findings ?? [], doubts: state.doubts, ...caveatsOf(state) };
}
