/** What came of a run: the gist of its report, and its audits. */
import { standingAudit, statusOfAudit } from "../../journal/audits.ts";
import type { RunState } from "../../journal/state.ts";
import { verdictInWords } from "../../records/audit-record.ts";
import { gistOf, leadingResults } from "../../records/gist.ts";
import type { Standing } from "../../records/standing.ts";
import { ENGLISH } from "../../records/words/words.ts";
import { clip } from "../../text/clip.ts";
import type { AuditView, GistView } from "../documents.ts";
import { renderMarkdown } from "../markdown.ts";

const MAX_ITEM_CHARS = 600;

const clipped = (text: string) => clip(text, MAX_ITEM_CHARS);

export function gistView(state: RunState, standing: Standing): GistView {
  const gist = gistOf(state, standing);
  const leading = leadingResults(state, gist);
  return {
    answer: state.answer === undefined ? undefined : renderMarkdown(state.answer),
    done: leading.map(({ spec, note, items }) => ({
      id: items?.[0] ?? spec.id,
      title: spec.title,
      summary: clipped(note),
    })),
    rest: gist.done.length - leading.length,
    notDone: gist.notDone.map(clipped),
    toCheck: gist.toCheck.map(clipped),
    deliverables: gist.deliverables,
  };
}

export function auditView(state: RunState, { phase }: Standing): AuditView {
  const standing = phase === "undone" ? undefined : standingAudit(state);
  const audits = state.audits.map((audit, index) => ({
    number: index + 1,
    verdict: verdictInWords(audit, ENGLISH, ({ requirement }) => clip(requirement, 120)),
    findings: audit.findings.toSorted((a, b) => Number(a.met) - Number(b.met)),
    unverified: audit.unverified,
    stands: audit === standing,
  }));
  return { audits: audits.reverse(), doubts: state.doubts, areDoubtsCleared: statusOfAudit(standing) === "passed" };
}
