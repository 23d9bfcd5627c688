import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { z } from "zod";
import { messageOf, UsageError } from "../errors.ts";
import { decodeLines } from "../text/encoding.ts";
import { isObject } from "../text/json.ts";

/** A text file as editors save it, in any encoding and with any line ends. */
export async function readTextFile(path: string): Promise<string> {
  const bytes = await readFile(path);
  try {
    return await decodeLines(bytes);
  } catch {
    throw new UsageError(`${path} is not text. Save it as UTF-8.`);
  }
}

/** Reads a task's or a harness's YAML or JSON. A key left blank counts as absent. */
export async function readDataFile<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  const text = await readTextFile(path);
  let data: unknown;
  try {
    data = parse(text, { merge: true, logLevel: "error" });
  } catch (error) {
    throw new UsageError(`${path} is neither YAML nor JSON: ${messageOf(error)}`);
  }
  if (!isObject(data)) {
    throw new UsageError(`${path} must hold keys with values, one "key: value" a line.`);
  }
  const parsed = schema.safeParse(Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null)));
  if (!parsed.success) throw new UsageError(`${path} is not valid:\n${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

/** Text that YAML may have taken for a number or a truth value, such as `task_id: 14`. */
export const scalarText = z
  .union([z.string(), z.number(), z.boolean()], "Expected text: put quotes around it")
  .transform(String);
