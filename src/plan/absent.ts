import { z } from "zod";
import { endsInName } from "../text/file-names.ts";
import { overlap } from "./graph.ts";
import type { Plan } from "./plan.ts";
import { checkedPaths } from "./rules.ts";

/**
 * What a name can be that the goal mentions and the workspace lacks. Words cannot tell code which, so the planner says.
 *
 * - `input`: the goal takes it to be there already.
 * - `output`: the job makes it.
 * - `optional`: the goal can do without it.
 * - `not_a_file`: it only looks like one, as a product or a domain may.
 */
export const MEANINGS = ["input", "output", "optional", "not_a_file"] as const;

export interface AbsentName {
  name: string;
  /** `unexplained` where the planner did not say, or said what its plan does not bear out. */
  is: (typeof MEANINGS)[number] | "unexplained";
}

export const statementSchema: z.ZodType<AbsentName> = z.object({ name: z.string(), is: z.enum(MEANINGS) });

/** What `stated` says of each name. If it contradicts itself, `input` wins, since that is the one that stops a run. */
export function meaningsOf(names: string[], stated: unknown): AbsentName[] {
  const statements = [stated].flat().flatMap((each) => statementSchema.safeParse(each).data ?? []);
  return names.map((name) => {
    const said = statements.filter((each) => standsFor(name, each.name)).map(({ is }) => is);
    return { name, is: MEANINGS.find((meaning) => said.includes(meaning)) ?? "unexplained" };
  });
}

/** Whether a name from the goal is the file at `path`, or lies in that folder. The goal may leave out the folders. */
function standsFor(name: string, path: string): boolean {
  return overlap(name, path) || endsInName(path.toLowerCase(), name.toLowerCase());
}

/** Whether one of `paths` is the named file. One that the user names too, as `de/notes.md` beside `notes.md`, is another. */
export function isAmong(name: string, paths: string[], names: string[]): boolean {
  return paths.some((path) => standsFor(name, path) && (overlap(name, path) || !names.includes(path)));
}

/** The subtask that writes this file for another that waits for it, if there is one. */
export function supplierOf(plan: Plan, name: string): string | undefined {
  const writers = plan.subtasks.filter(({ outputs }) => outputs.some((path) => standsFor(name, path)));
  return writers.find(({ id }) => plan.subtasks.some(({ depends_on }) => depends_on.includes(id)))?.id;
}

/** What was said of a name, as far as the plan bears it out. */
export function borneOut({ name, is }: AbsentName, plan: Plan, names: string[]): AbsentName {
  if (is === "optional" || is === "not_a_file") return { name, is };
  // A check on a file may as well be a check on an input, unless the planner says that the job makes it.
  const paths = plan.subtasks.flatMap((subtask) => (is === "output" ? checkedPaths(subtask) : subtask.outputs));
  return { name, is: isAmong(name, paths, names) ? "output" : "unexplained" };
}
