/** The audit and the workers' caveats, in the words that the records, the terminal and the page share. */
import { describeUnmet, standingAudit, statusOfAudit, unmetIn } from "../journal/audits.ts";
import type { Audit, Finding } from "../journal/events.ts";
import { isUndone, plannedSubtasks } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { clip } from "../text/clip.ts";
import { paragraphs } from "../text/markdown.ts";
import { inline, table } from "./markdown.ts";
import { sentence } from "./summary.ts";
import { ENGLISH, type Translate, translated } from "./words/words.ts";

export function verdictInWords(audit: Audit, t = ENGLISH, describe = describeUnmet): string {
  const { model, findings, noVerdict } = audit;
  if (noVerdict !== undefined)
    return sentence(t("The work was not audited: {0}", clip(translated(noVerdict, t), 500)), t);
  const unmet = unmetIn(audit).map(describe);
  if (unmet.length > 0)
    return sentence(t("The audit by {0} (model-judged) found missing: {1}", model, clip(unmet.join("; "), 1000)), t);
  const met = t(findings.length === 1 ? "{0} requirement" : "{0} requirements", findings.length);
  return t("The work was audited by {0}: {1} met (model-judged, with verified evidence).", model, met);
}

/** How the standing audit relates to the others. */
function sequelOf(state: RunState, t: Translate): string | undefined {
  const [standing, last] = [standingAudit(state), state.audits.at(-1)];
  if (standing && standing !== last) {
    const why = clip(last?.noVerdict ?? "", 300);
    return sentence(t("The work has gone on since, but the next audit had no verdict: {0}", why), t);
  }
  const wasMended = statusOfAudit(standing) === "passed" && state.audits.some((audit) => unmetIn(audit).length > 0);
  return wasMended ? t("That was after mending what an earlier audit had found.") : undefined;
}

function verdictOn(state: RunState, t: Translate, describe: (finding: Finding) => string): string {
  const audit = standingAudit(state);
  if (isUndone(state) || (!audit && state.ended?.outcome !== "done")) return "";
  const verdict = audit ? verdictInWords(audit, t, describe) : t("The work was not audited: the audit is off.");
  return [verdict, sequelOf(state, t)].filter(Boolean).join(" ");
}

/** For where the findings' notes and the doubts follow. It is empty for a run that has not come as far as its audit. */
export function auditInBrief(state: RunState, t = ENGLISH): string {
  return verdictOn(state, t, ({ requirement }) => clip(requirement, 120));
}

/** The same with the notes and the doubts, in plain text. */
export function auditInWords(state: RunState): string {
  const verdict = verdictOn(state, ENGLISH, describeUnmet);
  const lead = statusOfAudit(standingAudit(state)) === "passed" ? "It had been told" : "Doubt";
  return verdict && [verdict, ...state.doubts.map((doubt) => `${lead}: ${doubt}`)].join(" ");
}

function caveatsOf(state: RunState): { notDone: string[]; assumptions: string[] } {
  const subtasks = plannedSubtasks(state);
  return {
    notDone: subtasks.flatMap(({ notDone }) => notDone),
    assumptions: [...new Set(subtasks.flatMap(({ assumptions }) => assumptions))],
  };
}

export function evidenceInWords({ path, quote, command }: Finding, t = ENGLISH): string {
  return [quote && `${path}: "${clip(quote, 200)}"`, command && t("{0} exits 0", `\`${clip(command, 200)}\``)]
    .filter(Boolean)
    .join("; ");
}

export function auditPart(state: RunState, t: Translate): string {
  const audit = standingAudit(state);
  const rows = (audit?.findings ?? []).map((finding) => [
    inline(finding.requirement),
    t(finding.met ? "met" : "NOT MET"),
    inline(clip(finding.note, 600)),
    finding.met ? inline(evidenceInWords(finding, t)) : "",
  ]);
  rows.push(...(audit?.unverified ?? []).map((requirement) => [inline(requirement), t("unverified"), "", ""]));
  return paragraphs(
    table([t("Requirement"), t("Finding"), t("Note"), t("Evidence")], rows),
    rows.length > 0 &&
      t("These findings are model-judged. Code verified only that each quotation is there and each command exits 0."),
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
