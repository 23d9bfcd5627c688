import { z } from "zod";
import { statementSchema } from "./absent.ts";
import { PLAN_SHAPE, type Plan, type Shape, type ValueOf } from "./plan.ts";
import { OVERRULING_SHAPE, REVISION_SHAPE } from "./revision.ts";

export const MAX_SUBTASKS = 2000;
const MAX_PROBLEMS_SHOWN = 20;

/** YAML reads `id: 1` and `title: 2027` as numbers. */
const scalar = <T extends z.ZodType>(schema: T) =>
  z.preprocess((value) => (typeof value === "number" ? String(value) : value), schema);

/** Left out or left blank, a list is empty; a lone item needs no brackets. */
const list = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => (value === null ? [] : Array.isArray(value) ? value : [value]), z.array(item)).default([]);

/** YAML reads `- Step 1: list them` as a mapping. */
const notText = ({ input }: { input: unknown }) =>
  input === undefined || input === null
    ? "must be given, as text"
    : 'must be text; in YAML, put it in quotes if it has ": "';

const text = scalar(z.string({ error: notText }).trim().min(1, "must not be empty"));

const id = scalar(
  z
    .string({ error: "must be given, as text" })
    .regex(/^[A-Za-z0-9_-]{1,80}$/, "must be 1 to 80 ASCII letters, digits, - and _"),
);

const LEAVES = { text, optional: text.optional(), id, check: z.looseObject({ kind: text }) };

function schemaOf<const S extends Shape>(shape: S): z.ZodType<ValueOf<S>>;
function schemaOf(shape: Shape): z.ZodType {
  if (typeof shape === "string") return LEAVES[shape];
  return Array.isArray(shape) ? list(schemaOf(shape[0])) : z.strictObject(fieldsOf(shape));
}

function fieldsOf<const S extends object>(shape: S): { [Field in keyof S]: z.ZodType<ValueOf<S[Field]>> };
function fieldsOf(shape: object) {
  return Object.fromEntries(Object.entries(shape).map(([field, each]) => [field, schemaOf(each)]));
}

const planSchema = z.strictObject(
  {
    version: z.literal(1, "is newer than this Milepost reads; upgrade it").optional(),
    /** What the plan was made for. The command line uses it when it is given no other goal. */
    goal: z.string().optional(),
    /** What the names are that the goal mentions and the workspace may lack. */
    absent: list(statementSchema),
    ...fieldsOf(PLAN_SHAPE),
    subtasks: z
      .array(z.unknown(), "must be a list of subtasks")
      .min(1, "must have at least one subtask")
      .max(MAX_SUBTASKS, `must have at most ${MAX_SUBTASKS} subtasks`)
      .pipe(z.array(schemaOf(PLAN_SHAPE.subtasks[0]))),
  },
  { error: ({ code }) => (code === "invalid_type" ? 'A plan is a mapping with a list under "subtasks".' : undefined) },
);

export const revisionSchema = schemaOf({ ...REVISION_SHAPE, ...OVERRULING_SHAPE });

export type Parsed<T> = { ok: true; value: T } | { ok: false; problems: string[] };

export function parseWith<T>(schema: z.ZodType<T>, data: unknown): Parsed<T> {
  const parsed = schema.safeParse(data);
  if (parsed.success) return { ok: true, value: parsed.data };
  const problems = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${z.core.toDotPath(path)}: ${message}` : message,
  );
  return { ok: false, problems };
}

/** Checks the shape only; see `planProblems` for the rules. */
export function parsePlan(data: unknown): Parsed<Plan> {
  const parsed = parseWith(planSchema, data);
  if (!parsed.ok) return parsed;
  const { version: _version, goal: _goal, absent: _absent, ...plan } = parsed.value;
  return { ok: true, value: plan };
}

export function listProblems(problems: string[]): string {
  const more = problems.length > MAX_PROBLEMS_SHOWN ? [`and ${problems.length - MAX_PROBLEMS_SHOWN} more.`] : [];
  return [...problems.slice(0, MAX_PROBLEMS_SHOWN), ...more].map((problem) => `- ${problem}`).join("\n");
}
