import type { z } from "zod";
import { whyNoText } from "../documents/extensions.ts";
import { messageOf, Refusal } from "../errors.ts";
import type { Check } from "../plan/plan.ts";
import type { CheckContext, CheckKind, CheckResult } from "./check.ts";
import { fail, quoted } from "./result.ts";

type Parsed = { kind: CheckKind; fields: unknown } | { problem: string };

function issueText(issue: z.core.$ZodIssue, given: Record<string, unknown>): string {
  if (issue.code === "unrecognized_keys") return `unknown field ${issue.keys.map((key) => quoted(key)).join(", ")}`;
  const field = issue.path.join(".");
  if (field === "") return issue.message;
  return issue.path.length === 1 && given[field] === undefined
    ? `"${field}" is missing`
    : `"${field}": ${issue.message}`;
}

function parse({ kind: name, ...written }: Check, kinds: CheckKind[]): Parsed {
  const kind = kinds.find((each) => each.kind === name);
  if (!kind) {
    const known = kinds.map((each) => each.kind).join(", ");
    return { problem: `Unknown check kind ${quoted(String(name))}. The kinds are ${known}.` };
  }
  // Models often send null for a field that they mean to leave out.
  const given = Object.fromEntries(Object.entries(written).filter(([, value]) => value != null));
  const result = kind.fields.safeParse(given);
  if (result.success) return { kind, fields: result.data };
  const issues = result.error.issues.map((issue) => issueText(issue, given));
  return { problem: `In the ${name} check: ${issues.join("; ")}. Usage: ${kind.usage}.` };
}

/** Why a plan with this check must be refused, if it must. */
export function checkProblem(check: Check, kinds: CheckKind[]): string | undefined {
  const parsed = parse(check, kinds);
  if ("problem" in parsed) return parsed.problem;
  const wanted = parsed.kind.reads?.(parsed.fields);
  const what = wanted && typeof check.path === "string" && whyNoText(check.path, wanted);
  if (!what) return undefined;
  return `This ${check.kind} check reads text, but ${check.path} is ${what}, so it could never pass. Declare the file as an output, which proves that it is real, and check it in another way.`;
}

export function describeCheck(check: Check, kinds: CheckKind[]): string {
  const parsed = parse(check, kinds);
  return "problem" in parsed ? JSON.stringify(check) : parsed.kind.describe(parsed.fields);
}

/** What a worker should know about the kinds among these checks, once for each. */
export function adviceOn(checks: Check[], kinds: CheckKind[]): string[] {
  return kinds.flatMap(({ kind, advice }) => (advice && checks.some((check) => check.kind === kind) ? advice : []));
}

/**
 * Whatever goes wrong in a check fails it. Only an abort, and a fault of the model or the shell behind `context`,
 * are thrown: they say nothing about the work.
 */
export async function runCheck(check: Check, kinds: CheckKind[], context: CheckContext): Promise<CheckResult> {
  context.signal.throwIfAborted();
  const parsed = parse(check, kinds);
  if ("problem" in parsed) return fail(parsed.problem);
  const faults = new Set<unknown>();
  const noteFault = (error: unknown) => {
    faults.add(error);
    throw error;
  };
  try {
    if (typeof check.path === "string") context.workspace.resolve(check.path, "read");
    return await parsed.kind.run(parsed.fields, {
      ...context,
      runCommand: (command) => (async () => context.runCommand(command))().catch(noteFault),
      review: (...request) => (async () => context.review(...request))().catch(noteFault),
    });
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof Refusal) return fail(error.message);
    if (faults.has(error)) throw error;
    return fail(`The ${check.kind} check could not be run: ${messageOf(error)}`);
  }
}
