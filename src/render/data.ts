/** Reads what a model or a person described in YAML or JSON. */
import { parse } from "yaml";
import { z } from "zod";
import { messageOf, Refusal } from "../errors.ts";

/** A refusal names `what` it is, the fault, and then gives `help`. */
export function described<T>(text: string, schema: z.ZodType<T>, what: string, help: string): T {
  let data: unknown;
  try {
    data = parse(text, { logLevel: "error" });
  } catch (error) {
    throw new Refusal(`${what} is not valid YAML: ${messageOf(error).trim()}\n\n${help}`);
  }
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw new Refusal(`${what} has faults:\n${z.prettifyError(parsed.error)}\n\n${help}`);
  return parsed.data;
}

/** YAML reads `2025` as a number. */
export const words = z.union([z.string(), z.number()]).transform(String);
