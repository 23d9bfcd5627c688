/**
 * Mends what has one obvious meaning in a model's plan or revision, since each refusal costs a request and a small
 * model seldom learns from one. Whatever is left is vetted as strictly as a user's plan file, which is never mended.
 */
import { itemsMadeFrom } from "../../journal/queries.ts";
import { overlap } from "../../plan/graph.ts";
import { type Mending, mendSubtasks, outputMeant } from "./subtasks.ts";
import { type Fields, isBlank, isFields, itemsOf, textIn, without } from "./written.ts";

interface Mended {
  data: Fields;
  /** What was left out, and why. */
  notes: string[];
}

/** A requirement may be bare text, or have no id. */
function mendRequirements(written: unknown): Fields[] {
  const given = itemsOf(written).map((each) => (isFields(each) ? each : { text: each }));
  return given
    .filter(({ text }) => !isBlank(text))
    .map((each, index) => ({ ...each, id: textIn(each.id) ?? `requirement-${index + 1}` }));
}

/** `covers` with each entry as the id that it stands for. One that stands for no requirement claims nothing. */
function coveredBy(covers: unknown, requirements: { id?: unknown; text?: unknown }[]): unknown[] {
  const named = itemsOf(covers).map((each) => textIn(each)?.toLowerCase());
  const meant = requirements.filter(({ id, text }) =>
    [id, text].some((each) => named.includes(textIn(each)?.toLowerCase())),
  );
  return meant.map(({ id }) => id);
}

/**
 * A lone subtask that names no requirement covers them all. Where none says what it covers, each covers the requirement that has its id. If some
 * requirements are covered and another is not, that one may have been forgotten, so it is left to be refused.
 */
function mendCoverage({ notes }: Mending, subtasks: Fields[], requirements: Fields[]): Fields {
  const noneSays = subtasks.every(({ covers }) => isBlank(covers));
  const isAll = subtasks.length === 1 && coveredBy(subtasks[0]?.covers, requirements).length === 0;
  const claimsOf = ({ id, covers }: Fields) => (isAll ? requirements.map((each) => each.id) : noneSays ? id : covers);
  const covering = subtasks.map((subtask) => ({ ...subtask, covers: coveredBy(claimsOf(subtask), requirements) }));
  if (requirements.length === 0 || covering.some(({ covers }) => covers.length > 0)) {
    return { requirements, subtasks: covering };
  }
  notes.push("The requirements are left out, since no subtask says which it covers.");
  return { subtasks: covering };
}

function mendReport({ workspace, notes }: Mending, written: unknown, subtasks: Fields[]): unknown[] {
  const outputs = subtasks.flatMap((subtask) => itemsOf(subtask.outputs));
  const checked = subtasks.flatMap(({ checks }) => itemsOf(checks).filter(isFields)).map(({ path }) => path);
  const paths = [...outputs, ...checked].flatMap((path) => textIn(path) ?? []);
  return itemsOf(written).flatMap((each) => {
    const section = isFields(each) ? each : { from: each };
    const from = textIn(outputMeant(workspace, textIn(section.from), outputs));
    if (from && paths.some((path) => overlap(path, from)))
      return [{ ...section, title: textIn(section.title) ?? from, from }];
    notes.push(`The report section ${JSON.stringify(each)} is left out, since no subtask writes or checks its file.`);
    return [];
  });
}

export function mendPlan(site: Omit<Mending, "notes">, written: Fields): Mended {
  const mending: Mending = { ...site, notes: [] };
  const { requirements, subtasks: listed, report, ...rest } = without(written, isBlank);
  // For a small goal, the plan's own fields may be those of its only subtask.
  const isSubtask = listed === undefined && ("outputs" in rest || "checks" in rest);
  const subtasks = mendSubtasks(mending, isSubtask ? rest : listed);
  if (subtasks.length === 0 || !subtasks.every(isFields)) return { data: { ...written, subtasks }, notes: [] };
  const data = {
    ...(isSubtask ? {} : rest),
    ...mendCoverage(mending, subtasks, mendRequirements(requirements)),
    report: mendReport(mending, report, subtasks),
  };
  return { data, notes: mending.notes };
}

/** A subtask that replaces another by its id, and says nothing of requirements, covers what that one did. */
export function mendRevision(site: Omit<Mending, "notes">, written: Fields): Mended {
  const mending: Mending = { ...site, notes: [] };
  const { plan } = site.state;
  const subtasks = mendSubtasks(mending, written.subtasks, plan.subtasks).map((subtask) => {
    if (!isFields(subtask)) return subtask;
    const covers = coveredBy(subtask.covers, plan.requirements);
    const replaced = plan.subtasks.find(({ id }) => id === subtask.id);
    return { ...subtask, covers: covers.length === 0 && replaced ? replaced.covers : covers };
  });
  const drop = itemsOf(written.drop).flatMap((id) => {
    const entry = site.state.subtasks.get(String(id));
    const open = entry?.items && itemsMadeFrom(site.state, entry).filter(({ status }) => status !== "done");
    return open?.map(({ spec }) => spec.id) ?? id;
  });
  return { data: { ...without(written, isBlank), subtasks, drop }, notes: mending.notes };
}
