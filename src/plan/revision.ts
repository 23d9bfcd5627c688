import { isDeepStrictEqual } from "node:util";
import { descendants } from "./graph.ts";
import { type Check, PLAN_SHAPE, type Plan, type ReportSection, type Subtask, type ValueOf } from "./plan.ts";
import { isChecked } from "./rules.ts";

/** `subtasks` adds, or replaces by id. `drop` lists the ids of subtasks, or of requirements that the user withdrew. */
export const REVISION_SHAPE = { reason: "text", subtasks: PLAN_SHAPE.subtasks as SubtaskList, drop: ["text"] } as const;

/**
 * What only the user's instruction allows: `requirements` rewords them by id, `retire` names checks by
 * {@link checkLabel}, and `retitle` renames a subtask by its id or a section of the report by its path.
 */
export const OVERRULING_SHAPE = {
  requirements: [{ id: "text", text: "text" }],
  retire: ["text"],
  retitle: [{ id: "text", title: "text" }],
} as const;

type SubtaskList = typeof PLAN_SHAPE.subtasks;

export type Revision = ValueOf<typeof REVISION_SHAPE> & Partial<ValueOf<typeof OVERRULING_SHAPE>>;

export function checkLabel({ id }: Subtask, index: number): string {
  return `${id}#${index + 1}`;
}

export function retiredChecks(subtask: Subtask, { retire = [] }: Revision): Check[] {
  return subtask.checks.filter((_, index) => retire.includes(checkLabel(subtask, index)));
}

export const checkKey = (check: Check): string => JSON.stringify(check);

export function distinctChecks(checks: Check[]): Check[] {
  return [...new Map(checks.map((check) => [checkKey(check), check])).values()];
}

export function missingChecks(wanted: Check[], present: Check[]): Check[] {
  return wanted.filter((check) => !present.some((other) => isDeepStrictEqual(check, other)));
}

export function isProse(path: string): boolean {
  return /\.(md|markdown|txt)$/i.test(path);
}

/** A report section for each prose file that these subtasks write. */
export function sectionsFor(subtasks: Subtask[]): ReportSection[] {
  const sections = new Map<string, ReportSection>();
  for (const { title, outputs } of subtasks) {
    const prose = outputs.filter(isProse);
    for (const from of prose) {
      if (!sections.has(from)) sections.set(from, { title: prose.length > 1 ? `${title}: ${from}` : title, from });
    }
  }
  return [...sections.values()];
}

/** A plan that names no sections gets one for each prose deliverable. */
export function reportSections(plan: Plan): ReportSection[] {
  return plan.report.length > 0 ? plan.report : sectionsFor(plan.subtasks);
}

/** New subtasks go where the first dropped one stood, or else at the end. */
function revisedList(plan: Plan, revision: Revision, added: Subtask[]): Subtask[] {
  const firstDropped = plan.subtasks.find(({ id }) => revision.drop.includes(id));
  const kept = plan.subtasks.flatMap((subtask) => {
    if (revision.drop.includes(subtask.id)) return subtask === firstDropped ? added : [];
    const retired = retiredChecks(subtask, revision);
    const rest = retired.length > 0 ? { ...subtask, checks: missingChecks(subtask.checks, retired) } : subtask;
    return [revision.subtasks.find(({ id }) => id === subtask.id) ?? rest];
  });
  return firstDropped ? kept : [...kept, ...added];
}

/**
 * The plan after a revision, which may break the rules: check it with `planProblems`. What waited for a dropped
 * subtask waits instead for that one's own dependencies and for the added subtasks, so a split keeps its order.
 */
export function revise(plan: Plan, revision: Revision): Plan {
  const earlier = new Map(plan.subtasks.map((subtask) => [subtask.id, subtask]));
  const added = revision.subtasks.filter(({ id }) => !earlier.has(id));
  const dropped = (id: string) => revision.drop.includes(id);
  const inherited = (id: string): string[] =>
    dropped(id) && earlier.has(id) ? (earlier.get(id)?.depends_on.flatMap(inherited) ?? []) : [id];

  const subtasks = revisedList(plan, revision, added);
  for (const [index, subtask] of subtasks.entries()) {
    if (!subtask.depends_on.some(dropped)) continue;
    const downstream = descendants({ ...plan, subtasks }, [subtask.id]);
    const successors = earlier.has(subtask.id)
      ? added.map(({ id }) => id).filter((id) => !downstream.includes(id))
      : [];
    subtasks[index] = {
      ...subtask,
      depends_on: [...new Set([...subtask.depends_on.flatMap(inherited), ...successors])],
    };
  }

  const withdrawn = (id: string) => dropped(id) && !earlier.has(id);
  const requirements = new Map([...plan.requirements, ...(revision.requirements ?? [])].map((each) => [each.id, each]));
  const newSections = sectionsFor(revision.subtasks).filter(({ from }) => !isChecked(plan.subtasks, from));
  const titleOf = (id: string, title: string) => revision.retitle?.find((each) => each.id === id)?.title ?? title;
  const sections = [...plan.report.filter(({ from }) => isChecked(subtasks, from)), ...newSections];
  return {
    requirements: [...requirements.values()].filter(({ id }) => !withdrawn(id)),
    subtasks: subtasks.map((subtask) => ({
      ...subtask,
      title: titleOf(subtask.id, subtask.title),
      covers: subtask.covers.filter((id) => !withdrawn(id)),
    })),
    report: plan.report.length > 0 ? sections.map(({ title, from }) => ({ title: titleOf(from, title), from })) : [],
  };
}
