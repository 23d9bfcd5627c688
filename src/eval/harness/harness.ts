import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, normalize, resolve } from "node:path";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { isFile } from "../../system/files.ts";
import { readDataFile, scalarText } from "../data-file.ts";
import { packagePath } from "../package.ts";
import { scriptsIn, withScriptIn } from "./scripts.ts";

const words = z.array(scalarText);
const pathInHome = z.string().refine((path) => !isAbsolute(path) && !normalize(path).startsWith(".."), {
  error: "Expected a path inside the home folder",
});

const filesSchema = z.record(pathInHome, z.json()).default({});

/** More arguments, and settings that are merged into its `files`. */
const additionSchema = z.object({ args: words.default([]), files: filesSchema });

/** Unknown keys are ignored, so that an entry of Harness-Bench's own settings can be used as it is. */
const harnessFileSchema = z.object({
  name: scalarText.optional(),
  command: z.string().min(1),
  args: words.default([]),
  /** Take the place of `args` from the second round on. */
  next_args: words.optional(),
  /** Added for a small local model, which takes a grammar and has no tool format of its own. */
  guided_args: words.default([]),
  /** Its standard input, which is otherwise closed. */
  stdin: z.string().optional(),
  ok_exit_codes: z.array(z.number().int()).default([0]),
  env: z.record(z.string(), scalarText).default({}),
  /** Written into the throw-away home before the first round: text as it is, anything else as JSON. */
  files: filesSchema,
  /** For a model that sees images, or whose provider's own format is Messages or Responses. */
  when: z.partialRecord(z.enum(["vision", "messages", "responses"]), additionSchema).optional(),
  /** More paths that the sandbox shows. */
  read: z.array(z.string()).default([]),
  /** For a harness that refuses to start with a smaller `{context_tokens}`. */
  min_context_tokens: z.number().default(0),
  /** The command that installs it, for the message when it is missing. */
  install: z.string().optional(),
});

export type Harness = Awaited<ReturnType<typeof findHarness>>;

/** Each name is a built-in harness or a file, and may be followed by options for it. One named twice is loaded once. */
export async function findHarnesses(names: string[]): Promise<Harness[]> {
  const harnesses = new Map<string, Harness>();
  for (const name of names) {
    const harness = await findHarness(name);
    if ((harnesses.get(harness.name) ?? harness).hash !== harness.hash) {
      throw new UsageError(`Two harnesses are named "${harness.name}". Give one of them another "name" in its file.`);
    }
    harnesses.set(harness.name, harness);
  }
  return [...harnesses.values()];
}

export async function findHarness(given: string) {
  const { name, options } = splitOptions(given);
  const known = (await readdir(packagePath("harnesses"))).map((file) => basename(file, ".yaml")).sort();
  const builtIn = known.includes(name.toLowerCase());
  const path = builtIn ? packagePath("harnesses", `${name.toLowerCase()}.yaml`) : resolve(name);
  if (!isFile(path)) {
    throw new UsageError(
      `No harness "${name}". Name a YAML file with "command" and "args", or one of: ${known.join(", ")}.`,
    );
  }
  const file = await readDataFile(path, harnessFileSchema);
  const dir = dirname(path);
  const args = withScriptIn(dir, file.args);
  const ownFiles = [file.command, ...args]
    .map((word) => word.replaceAll("{harness_dir}", dir))
    .flatMap((word) => [resolve(dir, word), ...scriptsIn(word)])
    .filter((named) => dirname(named) === dir && isFile(named));
  // What a built-in harness is told of the model comes with Milepost's version, which is in no hash.
  const hash = createHash("sha256").update(JSON.stringify(builtIn ? { ...file, when: undefined } : file));
  if (options !== "") hash.update(options);
  for (const own of new Set(ownFiles)) hash.update(await readFile(own));
  const withOptions = (text: string) => `${text} ${options}`.trim();
  return {
    ...file,
    name: withOptions(file.name ?? basename(path, extname(path))),
    args,
    next_args: file.next_args && withScriptIn(dir, file.next_args),
    /** The user's own arguments for it. */
    options: wordsOf(options),
    /** What finds it again from any folder: a built-in name or an absolute path. */
    source: withOptions(builtIn ? name.toLowerCase() : path),
    /** The folder of its file. */
    dir,
    builtIn,
    /** The files in that folder that its command and arguments name. */
    ownFiles,
    /** Of its settings and its own files. */
    hash: hash.digest("hex"),
  };
}

/** `milepost --no-audit` is the harness `milepost`, unless a file has that whole name. */
function splitOptions(given: string): { name: string; options: string } {
  const start = isFile(resolve(given)) ? -1 : given.search(/\s--?\w/);
  if (start === -1) return { name: given, options: "" };
  return { name: given.slice(0, start).trim(), options: given.slice(start).trim() };
}

/** Split at white space outside quotes. */
function wordsOf(text: string): string[] {
  const found = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
