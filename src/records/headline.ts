import type { RunState } from "../journal/state.ts";
import { brief, clip } from "../text/clip.ts";
import { paragraphs } from "../text/markdown.ts";
import { auditInBrief } from "./audit-record.ts";
import { inline, time } from "./markdown.ts";
import { stepInWords } from "./next-steps.ts";
import { branchInWords, type Standing } from "./standing.ts";
import { questionInWords } from "./summary.ts";
import type { Translate } from "./words/words.ts";

const MAX_LISTED = 3;

/** The outcome and the audit, what the run is waiting to be told, and the next step. */
export function headline(state: RunState, standing: Standing, t: Translate): string {
  // A kill leaves the record as it is.
  const asOf =
    standing.phase === "running" && t("That was at {0}; `milepost status` knows more.", time(state.updatedAt));
  const remarks = [brief(standing.reason, 600), auditInBrief(state, t), branchInWords(state, t), asOf]
    .filter(Boolean)
    .join(" ");
  const questions = standing.questions.slice(0, MAX_LISTED);
  const steps = standing.next.map((step) => stepInWords(step, t, (command) => `\`${command}\``));
  return paragraphs(
    `**${t("{0}.", standing.headline)}** ${inline(remarks)}`.trimEnd(),
    ...questions.map((question) => inline(clip(questionInWords(state, question, t), 1000))),
    ...standing.undelivered.slice(-MAX_LISTED).map((text) => inline(t("Not delivered yet: {0}", brief(text)))),
    steps.map(inline).join("  \n"),
  );
}
