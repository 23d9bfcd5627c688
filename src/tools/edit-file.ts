import { z } from "zod";
import { readText } from "../documents/text.ts";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { encodeText } from "../text/encoding.ts";
import { missingFile, writableFile } from "./files.ts";
import { closestText, findMatches, replaceMatches } from "./replace.ts";
import { defineTool } from "./tool.ts";

export const editFileTool = defineTool({
  name: "edit_file",
  description: "Replace exact text.",
  manual:
    "Change part of a file, rather than rewrite it. old_text must match exactly, indentation included and without line numbers, and only once unless all is set.",
  input: z.object({ path: z.string(), old_text: z.string(), new_text: z.string(), all: z.boolean().optional() }),
  repeatable: true,
  async run({ path: asked, old_text: oldText, new_text: newText, all }, context) {
    const path = writableFile(context.workspace, asked);
    if (oldText === "") throw new Refusal("old_text is empty. To create a file or append to one, use write_file.");
    if (oldText === newText) throw new Refusal("old_text and new_text are the same, so nothing would change.");
    if (!entryAt(path.absolute)) throw await missingFile(context.workspace, path);

    const file = await readText(path.absolute);
    const matches = findMatches(file.text, oldText);
    if (matches.length === 0) throw new Refusal(`old_text is not in ${path.relative}. ${hint(file.text, oldText)}`);
    const lines = matches.slice(0, 10).map(({ line }) => line);
    const where = `${matches.length === 1 ? "line" : "lines"} ${lines.join(", ")}${matches.length > 10 ? ", …" : ""}`;
    if (matches.length > 1 && !all) {
      throw new Refusal(
        `old_text occurs ${matches.length} times in ${path.relative} (${where}). Add text around it to single one out, or pass all: true.`,
      );
    }
    context.writeFile(path, await encodeText(replaceMatches(file.text, matches, newText), file));
    return { output: `Edited ${path.relative} at ${where}.` };
  },
});

function hint(text: string, oldText: string): string {
  const closest = closestText(text, oldText);
  if (!closest) return "Read the file, and copy the text exactly.";
  return `The closest text starts at line ${closest.line}. Copy it exactly, spaces included:\n${closest.text}`;
}
