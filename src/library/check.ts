import { existsSync } from "node:fs";
import { z } from "zod";
import type { CheckContext as EngineContext, CheckKind as EngineKind } from "../checks/check.ts";
import { fail, pass } from "../checks/result.ts";
import { documentText } from "../documents/read.ts";
import { messageOf, Refusal } from "../errors.ts";
import { untilAborted } from "../system/abort.ts";
import { pathOf, type Schema, type Shape, shapeOf } from "./schema.ts";

export interface CheckContext {
  /** The workspace's absolute path. */
  workspace: string;
  /** Fires when the run stops or the subtask's time is up. */
  signal: AbortSignal;
  /** The text of a file in the workspace: in any encoding, or a PDF, DOCX or XLSX. */
  readFile(path: string): Promise<string>;
  /** Runs a command in the run's sandbox. `exitCode` is null if it had to be ended. */
  shell(command: string): Promise<{ exitCode: number | null; output: string }>;
}

/** After a failure the model is shown `found`, so it should say how to pass. */
type Verdict = { passed: boolean; found?: string };

/** A kind of check that plans may use beside the built-in ones. It runs in your process, outside the sandbox. */
export interface CheckKind<Fields = unknown> {
  /** Up to 64 ASCII letters, digits, - and _. */
  kind: string;
  /** When it passes, for the planner, the workers and the records. */
  description: string;
  /** The check's fields besides `kind`. One named `path` is confined to the workspace. */
  fields?: Schema<Fields>;
  /** Whatever it throws fails the check. */
  run(fields: Fields, context: CheckContext): Verdict | Promise<Verdict>;
}

/** Gives `run` the type of `fields`. */
export function defineCheck<Fields = Record<string, unknown>>(check: CheckKind<Fields>): CheckKind<Fields> {
  return check;
}

export function checkContext(context: Pick<EngineContext, "workspace" | "signal" | "runCommand">): CheckContext {
  const { workspace, signal } = context;
  return {
    workspace: workspace.root,
    signal,
    async readFile(path) {
      const { absolute } = workspace.resolve(path, "read");
      if (!existsSync(absolute)) throw new Refusal(`${path} does not exist.`);
      return documentText(absolute).catch((error: unknown) => {
        throw new Refusal(`${path}: ${messageOf(error)}`);
      });
    },
    async shell(command) {
      signal.throwIfAborted();
      const { exitCode, output } = await context.runCommand(command);
      return { exitCode, output };
    },
  };
}

/** The user's schema as one of ours. It keeps the fields as written too, since the parsed ones need not be JSON. */
function fieldsSchema(shape: Shape) {
  return z
    .looseObject({})
    .transform((written, context) => {
      const checked = shape.validate(structuredClone(written));
      if (checked instanceof Promise) {
        context.addIssue("its schema is asynchronous, which that of a check cannot be");
        return z.NEVER;
      }
      if (!checked.issues) return { written, parsed: checked.value };
      for (const issue of checked.issues) {
        context.addIssue({ code: "custom", message: issue.message, path: pathOf(issue) });
      }
      return z.NEVER;
    })
    .meta({ properties: shape.jsonSchema.properties ?? {}, required: shape.jsonSchema.required ?? [] });
}

const verdictSchema = z.object({ passed: z.boolean(), found: z.string().optional() });

export function engineCheck(check: CheckKind): EngineKind {
  const { kind, description, fields = { type: "object", properties: {} } } = check;
  const shape = shapeOf(fields, `the check kind "${kind}"`);
  const adapted: EngineKind<{ written: object; parsed: unknown }> = {
    kind,
    fields: fieldsSchema(shape),
    usage: `${kind} {${Object.keys(shape.jsonSchema.properties ?? {}).join(", ")}}: ${description}`,
    describe({ written }) {
      const shown = Object.entries(written).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
      return shown.length > 0 ? `${description} (${shown.join(", ")})` : description;
    },
    async run({ parsed }, context) {
      const returned = await untilAborted(context.signal, () => check.run(parsed, checkContext(context)));
      const verdict = verdictSchema.safeParse(returned).data;
      if (!verdict) throw new Error("it must return { passed, found }");
      return verdict.passed ? pass(verdict.found) : fail(verdict.found ?? "It did not pass.");
    },
  };
  return adapted;
}
