import { z } from "zod";
import { whyNoText } from "../documents/extensions.ts";
import { inspect } from "../documents/open.ts";
import { readDocument } from "../documents/read.ts";
import { entryAt } from "../system/files.ts";
import type { WorkspacePath } from "../workspace/workspace.ts";
import { missingFile, pageSize, withPageFooter } from "./files.ts";
import { listing } from "./list-files.ts";
import { lookAt } from "./look.ts";
import { readLines } from "./read-lines.ts";
import { defineTool, ignoredLine, type ToolContext, type ToolResult } from "./tool.ts";

const input = z.object({
  path: z.string(),
  offset: z.coerce.number().min(0).optional(),
  limit: z.coerce.number().min(0).optional(),
  line_numbers: z.boolean().optional(),
  page: z.coerce.number().optional(),
  pdf_page: z.coerce.number().optional(),
  raw: z.boolean().optional(),
  look: z.coerce.number().optional(),
});

type Choices = Omit<z.infer<typeof input>, "path">;

/** A result, and the choices that went into it. */
type Reading = ToolResult & { used: (keyof Choices)[] };

export const readFileTool = defineTool({
  name: "read_file",
  description: "Read text, a document or an image. raw: its source.",
  manual:
    "Read a text file, document, mail or image, before you change or cite it. offset (from 1) and limit choose lines, and line_numbers numbers them. A long file comes in parts (page); pdf_page goes to a PDF's own page. raw: HTML's source, a sheet's formulas. look: see that page or slide as a picture.",
  advanced: ["offset", "limit", "line_numbers", "look"],
  input,
  repeatable: true,
  readsOnly: true,
  async run({ path: asked, ...choices }, context): Promise<ToolResult> {
    const { workspace } = context;
    const path = workspace.resolve(asked, "read");
    const entry = entryAt(path.absolute);
    if (!entry) throw await missingFile(workspace, path);
    const { used, ...result }: Reading = entry.isDirectory()
      ? { output: `${path.relative} is a folder:\n${await listing(asked, context)}`, used: [] }
      : await read(path, choices, context);
    // The first part is what comes anyway.
    const made = Object.entries(choices).filter(([name, value]) => value && !(name === "page" && value === 1));
    const unused = made.map(([name]) => name).filter((name) => !used.some((each) => each === name));
    const reason = "It does not apply to this file, or with the other arguments.";
    return { ...result, output: ignoredLine(unused, reason) + result.output };
  },
});

async function read(path: WorkspacePath, choices: Choices, context: ToolContext): Promise<Reading> {
  const { offset, limit, line_numbers: numbered = false, page: wanted, pdf_page, raw, look } = choices;
  if (look && !whyNoText(path.relative, "document")) return { ...(await lookAt(path, look, context)), used: ["look"] };
  const pageChars = pageSize(context.maxOutputChars);
  const { size, format } = await inspect(path.absolute);
  const hasLines = format.kind === "text" || !(pdf_page || format.kind === "image" || format.kind === "pdf");
  if (hasLines && (offset || limit || numbered)) {
    const range = { offset: Math.floor(offset || 1), limit: limit || Infinity, numbered, raw, maxChars: pageChars };
    const output = await readLines(path.absolute, range);
    context.noteRead(path.relative);
    return { output, used: ["offset", "limit", "line_numbers", "raw"] };
  }

  const options = { page: wanted || 1, pdfPage: pdf_page || undefined, pageChars, seesImages: context.seesImages, raw };
  const { text, page, pages, images } = await readDocument(path.absolute, options);
  context.noteRead(path.relative);
  const nothing = size === 0 ? "(The file is empty.)" : "(There is no text to show. For HTML, try raw: true.)";
  const used: Reading["used"] = ["raw"];
  if (page === wanted) used.push("page");
  if (format.kind !== "text" && /^\[(Page|Slide) \d/m.test(text)) used.push("pdf_page");
  return { output: withPageFooter(text || nothing, page, pages), ...(images && { images }), used };
}
