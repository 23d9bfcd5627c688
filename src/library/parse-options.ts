import { z } from "zod";
import { agentsSchema } from "../acp/known.ts";
import { UsageError } from "../errors.ts";
import { type AgentRole, ROLES } from "../model/roles.ts";
import { listProblems, parseWith } from "../plan/schema.ts";
import { pathOption, textOption } from "../settings/kinds.ts";
import { SETTING_LIST } from "../settings/list.ts";
import type { Values } from "../settings/types.ts";
import { mcpServersSchema } from "../tools/mcp/settings.ts";
import type { CheckKind } from "./check.ts";
import type { CommonOptions, ModelChoice } from "./options.ts";
import type { Tool } from "./tool.ts";

const must = (what: string) => `must be ${what}`;
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;

const text = textOption();
const path = pathOption();
const name = text.regex(/^[\w-]{1,64}$/, must("1 to 64 ASCII letters, digits, - and _"));
const schema = z.custom((value) => isObject(value) || typeof value === "function", must("a zod or JSON schema"));
const callback = <T>() => z.custom<NonNullable<T>>((value) => typeof value === "function", must("a function"));

const model = z.custom<ModelChoice>(
  (value) => (isObject(value) ? "respond" in value || "doStream" in value : text.safeParse(value).success),
  must('"provider:name", an AI SDK language model or a scriptedModel'),
);

/** Checks the user's object but keeps it, since its methods may rely on `this`. */
function shaped<T>(shape: z.ZodRawShape) {
  return z.custom<T>().superRefine((value, context) => {
    const issues = z.object(shape).safeParse(value).error?.issues ?? [];
    for (const { message, path } of issues) context.addIssue({ code: "custom", message, path });
  });
}

type SharedSettings = Omit<Values, "records" | `${AgentRole}Model`>;

const settings = Object.fromEntries(
  SETTING_LIST.filter(({ name }) => name !== "records" && !ROLES.some((role) => name === `${role}Model`)).map(
    ({ name, kind, list }) => [name, list ? z.array(kind.option()) : kind.option()],
  ),
) as { [Name in keyof SharedSettings]-?: z.ZodType<NonNullable<SharedSettings[Name]>> };

const common = {
  ...settings,
  model,
  models: z.strictObject(Object.fromEntries(ROLES.map((role) => [role, model.optional()]))),
  env: z.preprocess((value) => (isObject(value) ? { ...value } : value), z.record(z.string(), z.string().optional())),
  passEnv: settings.env,
  tools: z.array(shaped<Tool>({ name, description: text, input: schema.optional(), run: callback() })),
  checkKinds: z.array(shaped<CheckKind>({ kind: name, description: text, fields: schema.optional(), run: callback() })),
  mcpServers: mcpServersSchema,
  agents: agentsSchema,
  skillFolders: z.array(path),
  signal: z.instanceof(AbortSignal, { error: must("an AbortSignal") }),
  onEvent: callback<CommonOptions["onEvent"]>(),
  askUser: callback<CommonOptions["askUser"]>(),
} satisfies Record<Exclude<keyof CommonOptions, "workspace">, z.ZodType>;

const commonSchema = z.strictObject(common).partial().extend({ workspace: path });

export type ParsedOptions = z.infer<typeof commonSchema>;

export const runSchema = commonSchema.extend({
  goal: text,
  plan: z.custom(isObject, must("an object with subtasks")).optional(),
  checkCommands: z.array(text).optional(),
  session: text.optional(),
  branch: text.optional(),
  continue: z.boolean(must("true or false")).optional(),
  confirm: z.boolean(must("true or false")).optional(),
  records: path.optional(),
});

export const resumeSchema = commonSchema.extend({
  steer: text.optional(),
  trust: z.boolean(must("true or false")).optional(),
});

export function parseOptions<T>(options: unknown, allowed: z.ZodType<T>, caller: string): T {
  if (!isObject(options))
    throw new UsageError(`${caller}() takes one object of options, such as { workspace: "job" }.`);
  const parsed = parseWith(allowed, options);
  if (parsed.ok) return parsed.value;
  throw new UsageError(`The options of ${caller}() cannot be used:\n${listProblems(parsed.problems)}`);
}
