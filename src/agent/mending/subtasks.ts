import { posix } from "node:path";
import type { CheckSite } from "../../checks/check.ts";
import { kindOf } from "../../checks/kinds.ts";
import { unlessRefused } from "../../errors.ts";
import { itemsMadeFrom } from "../../journal/queries.ts";
import type { RunState } from "../../journal/state.ts";
import { overlap } from "../../plan/graph.ts";
import type { Subtask } from "../../plan/plan.ts";
import { brief } from "../../text/clip.ts";
import { isRecord } from "../../verify/vetting.ts";
import { exists } from "../../workspace/absent-names.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { mendCheck } from "./checks.ts";
import { type Fields, isBlank, isFields, itemsOf, textIn, without } from "./written.ts";

const MAX_ID_CHARS = 80;
const MAX_TITLE_CHARS = 80;

/** Mending never loses anything unsaid: what it leaves out goes into `notes`. */
export interface Mending extends CheckSite {
  state: RunState;
  notes: string[];
}

function slug(text: string): string {
  const ascii = text.normalize("NFD").replace(/\p{M}/gu, "");
  if (/^[\w-]+$/.test(ascii)) return ascii.slice(0, MAX_ID_CHARS);
  return ascii
    .replace(/[^\w-]+/g, "-")
    .slice(0, MAX_ID_CHARS / 2)
    .replace(/^-+|-+$/g, "");
}

/** A path as the plan will hold it. One that is not allowed stays as it is, to be refused. */
function relativePath(workspace: Workspace, path: unknown): unknown {
  return typeof path === "string"
    ? (unlessRefused(() => workspace.resolve(path.trim(), "read").relative) ?? path)
    : path;
}

/** The one output that a bare file name stands for, if no file has that very path. */
export function outputMeant(workspace: Workspace, path: unknown, outputs: unknown[]): unknown {
  const given = relativePath(workspace, path);
  if (typeof given !== "string" || outputs.includes(given) || exists(workspace, given)) return given;
  const alike = [...new Set(outputs)].filter((each) => posix.basename(String(each)) === given);
  return alike.length === 1 ? alike[0] : given;
}

function mendOutputs({ workspace, notes }: Mending, written: unknown): unknown[] {
  const outputs = itemsOf(written).map((path) => relativePath(workspace, path));
  const records = outputs.filter((path) => typeof path === "string" && isRecord(workspace, path));
  if (records.length === outputs.length) return outputs;
  notes.push(...records.map((path) => `${path} is left out of the outputs, since Milepost keeps it itself.`));
  return outputs.filter((path) => !records.includes(path));
}

function mendChecks({ checkKinds, notes }: Mending, written: unknown, outputs: unknown[]): unknown[] {
  return itemsOf(written).flatMap((given) => {
    const check = mendCheck(given, outputs, checkKinds);
    if (check === undefined) notes.push(`The check ${JSON.stringify(given)} is left out, since it asks nothing.`);
    return check ?? [];
  });
}

/** A subtask with no title or objective is to write its outputs or, if it is the whole plan, to reach the goal. */
function wording(subtask: Fields, outputs: unknown[], wholeGoal: string | undefined): Fields {
  const [title, objective] = [textIn(subtask.title), textIn(subtask.objective)];
  const files = outputs.join(", ");
  const task = wholeGoal ? "Do all that the goal asks." : files && `Do what the goal asks for ${files}.`;
  const gist = objective ?? wholeGoal ?? (files || textIn(subtask.id));
  return { title: title ?? (gist && brief(gist, MAX_TITLE_CHARS)), objective: objective ?? title ?? task };
}

/** A valid id stays. Another is made from what was written, and never lands on one that is taken. */
function withIds(subtasks: Fields[], taken: string[]): Fields[] {
  const used = new Set([...taken, ...subtasks.map(({ id }) => textIn(id))]);
  return subtasks.map((subtask) => {
    const written = textIn(subtask.id);
    // Two names in another script can come down to the same few digits.
    const isRespelt = written && taken.includes(slug(written)) && !/[^\P{L}\p{sc=Latin}]/u.test(written);
    if (written && (slug(written) === written || isRespelt)) return { ...subtask, id: slug(written) };
    const stem = slug(written ?? posix.parse(String(itemsOf(subtask.outputs)[0] ?? "")).name) || "task";
    let id = stem;
    for (let count = 2; used.has(id); count++) id = `${stem.slice(0, MAX_ID_CHARS / 2)}-${count}`;
    used.add(id);
    return { ...subtask, id };
  });
}

/**
 * Subtasks with their bookkeeping mended. `standing` are those that the plan has already, which these may replace or
 * depend on.
 */
export function mendSubtasks(mending: Mending, written: unknown, standing: Subtask[] = []): unknown[] {
  const { state, workspace } = mending;
  const items = itemsOf(written);
  if (!items.every(isFields)) return items;
  const wholeGoal = standing.length + items.length === 1 ? state.goal : undefined;
  const filled = items.map((subtask): Fields => {
    const outputs = mendOutputs(mending, subtask.outputs);
    const checks = mendChecks(mending, subtask.checks, outputs);
    const lists = { outputs, checks, steps: itemsOf(subtask.steps), covers: itemsOf(subtask.covers) };
    return { ...without(subtask, isBlank), ...wording(subtask, outputs, wholeGoal), ...lists };
  });
  const subtasks = withIds(filled, [...state.subtasks.keys()]);

  const known = [
    ...subtasks.map((each, index) => ({
      id: each.id,
      names: [items[index]?.id, each.title],
      outputs: itemsOf(each.outputs),
    })),
    ...standing.map(({ id, title, outputs }) => ({ id, names: [id, title], outputs })),
  ];
  const ids = new Set(known.map(({ id }) => id));
  /** A dependency may be given by its title or its output. A file that is there already needs no waiting for. */
  const idsFor = (given: unknown): unknown[] => {
    const name = textIn(given);
    if (name === undefined || ids.has(name)) return [name ?? given];
    const entry = state.subtasks.get(name);
    if (entry?.items) return itemsMadeFrom(state, entry).map(({ spec }) => spec.id);
    const answersTo = (other: unknown) => textIn(other)?.toLowerCase() === name.toLowerCase();
    const meant = new Set(known.filter(({ names }) => names.some(answersTo)).map(({ id }) => id));
    const path = String(relativePath(workspace, name));
    const writers = known.filter(({ outputs }) => outputs.some((output) => overlap(String(output), path)));
    if (meant.size === 0 && (writers.length > 0 || exists(workspace, name))) return writers.map(({ id }) => id);
    return meant.size === 1 ? [...meant] : [name];
  };
  const allOutputs = [...subtasks, ...standing].flatMap(({ outputs }) => itemsOf(outputs));
  const aimed = (check: unknown) =>
    isFields(check) && "path" in check && !kindOf(check)?.baseline
      ? { ...check, path: outputMeant(workspace, check.path, allOutputs) }
      : check;
  return subtasks.map((subtask) => ({
    ...subtask,
    depends_on: [...new Set(itemsOf(subtask.depends_on).flatMap(idsFor))].filter((id) => id !== subtask.id),
    checks: itemsOf(subtask.checks).map(aimed),
  }));
}
