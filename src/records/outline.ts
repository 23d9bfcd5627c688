import type { Plan } from "../plan/plan.ts";
import { brief } from "../text/clip.ts";
import { inline } from "./markdown.ts";
import type { DescribeCheck } from "./summary.ts";
import { ENGLISH, type Phrase } from "./words/words.ts";

const MAX_SHOWN = 40;

/** A plan for the user to approve. With `escaped` it is Markdown. */
export function outlineOf({ subtasks }: Plan, describe: DescribeCheck, t = ENGLISH, escaped = false): string {
  const shown = (text: string, max: number) => (escaped ? inline(brief(text, max)) : brief(text, max));
  const entries = subtasks.slice(0, MAX_SHOWN).map(({ id, title, objective, depends_on, outputs, checks }, index) => {
    const facts: [Phrase, string][] = [
      ["Objective", objective === title ? "" : objective],
      ["Depends on", depends_on.join(", ")],
      ["Deliverables", outputs.join(", ")],
      ["Checks", checks.map(describe).join("; ")],
    ];
    const lines = facts.flatMap(([label, value]) =>
      value ? `    - ${t("{0}: {1}", t(label), shown(value, 400))}` : [],
    );
    return [`${index + 1}. ${shown(title, 100)} (${id})`, ...lines].join("\n");
  });
  const rest = subtasks.length - entries.length;
  return [...entries, ...(rest > 0 ? [t("and {0} more", rest)] : [])].join("\n");
}
