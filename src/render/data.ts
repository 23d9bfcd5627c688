/** Reads what a model or a person described in YAML or JSON. */
import { parseDocument, visit } from "yaml";
import { z } from "zod";
import { messageOf, Refusal } from "../errors.ts";

/** As numbers, `01234`, `+4930123` and an account's twenty digits would each lose something, so they stay as written. */
function parseKeepingCodes(text: string): unknown {
  const document = parseDocument(text, { logLevel: "error" });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(_, node) {
      if (/^(0\d+|\+\d{7,}|\d{16,})$/.test(node.source ?? "")) node.value = node.source;
    },
  });
  return document.toJS();
}

/** A refusal names `what` it is, the fault, and then gives `help`. */
export function described<T>(text: string, schema: z.ZodType<T>, what: string, help: string): T {
  let data: unknown;
  try {
    data = parseKeepingCodes(text);
  } catch (error) {
    throw new Refusal(`${what} is not valid YAML: ${messageOf(error).trim()}\n\n${help}`);
  }
  const parsed = schema.safeParse(data);
  if (!parsed.success) throw new Refusal(`${what} has faults:\n${z.prettifyError(parsed.error)}\n\n${help}`);
  return parsed.data;
}

/** YAML reads `2025` as a number. */
export const words = z.union([z.string(), z.number()]).transform(String);
