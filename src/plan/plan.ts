/** A check as a plan states it. Which fields it has is up to its kind. */
export interface Check {
  kind: string;
  [field: string]: unknown;
}

/**
 * The one statement of a plan's fields. Its types, its parser and the schema that a model is shown follow from it, and
 * the same names serve the plan file, the model and the journal.
 */
export const PLAN_SHAPE = {
  requirements: [{ id: "text", text: "text" }],
  subtasks: [
    {
      id: "id",
      title: "text",
      objective: "text",
      for_each: "optional",
      steps: ["text"],
      depends_on: ["text"],
      outputs: ["text"],
      covers: ["text"],
      checks: ["check"],
    },
  ],
  report: [{ title: "text", from: "text" }],
} as const;

export type Shape = "text" | "optional" | "id" | "check" | readonly [Shape] | { readonly [field: string]: Shape };

type OptionalIn<S> = { [Field in keyof S]: S[Field] extends "optional" ? Field : never }[keyof S];

export type ValueOf<S> = S extends "check"
  ? Check
  : S extends string
    ? string
    : S extends readonly [infer Item]
      ? ValueOf<Item>[]
      : { -readonly [Field in Exclude<keyof S, OptionalIn<S>>]: ValueOf<S[Field]> } & {
          -readonly [Field in OptionalIn<S>]?: string;
        };

export type Plan = ValueOf<typeof PLAN_SHAPE>;
export type Subtask = Plan["subtasks"][number];
export type ReportSection = Plan["report"][number];

export const STATUSES = ["pending", "running", "done", "failed", "blocked", "cancelled"] as const;
export type Status = (typeof STATUSES)[number];
