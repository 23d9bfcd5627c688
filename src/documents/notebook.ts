/** A Jupyter notebook: its cells in order, each with what it printed. */
import { z } from "zod";
import { fenced, paragraphs } from "../text/markdown.ts";
import { plain } from "../text/plain.ts";
import { htmlToText } from "./html.ts";
import { picture } from "./prose.ts";

const lines = z.union([z.string(), z.array(z.string())]).transform((text) => [text].flat().join(""));

const output = z.object({
  text: lines.optional(),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  data: z.record(z.string(), lines.catch("")).default({}),
});

const notebook = z.object({
  metadata: z.object({ language_info: z.object({ name: z.string() }).optional() }).catch({}),
  cells: z.array(z.object({ cell_type: z.string(), source: lines, outputs: z.array(output).default([]) })),
});

async function outputText({ text, ename, evalue, data }: z.infer<typeof output>): Promise<string> {
  const types = Object.keys(data);
  if (types.some((type) => type.startsWith("image/"))) return `Output: ${picture(data["text/plain"])}`;
  const rich = data["text/markdown"] ?? (data["text/html"] && (await htmlToText(data["text/html"])));
  if (rich) return `Output:\n\n${rich}`;
  const printed = text ?? (ename ? `${ename}: ${evalue}` : data["text/plain"]);
  return printed === undefined ? `Output: [${types.join(", ")}, not read]` : `Output:\n${fenced(plain(printed))}`;
}

/** Undefined if the text is no notebook. */
export async function readNotebook(json: string): Promise<string | undefined> {
  const parsed = await Promise.resolve(json)
    .then(JSON.parse)
    .then(notebook.parse, () => undefined)
    .catch(() => undefined);
  if (!parsed) return undefined;
  const cells = parsed.cells.map(async ({ cell_type: type, source, outputs }) => {
    if (type !== "code") return source.replace(/\(data:[^)]{200,}\)/g, "(an embedded image)").trim();
    return paragraphs(
      source && fenced(source, parsed.metadata.language_info?.name),
      ...(await Promise.all(outputs.map(outputText))),
    );
  });
  return paragraphs(...(await Promise.all(cells)));
}
