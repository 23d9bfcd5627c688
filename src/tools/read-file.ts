import { z } from "zod";
import { whyNoText } from "../documents/extensions.ts";
import { readDocument } from "../documents/read.ts";
import { entryAt } from "../system/files.ts";
import { missingFile, pageSize, withPageFooter } from "./files.ts";
import { listing } from "./list-files.ts";
import { lookAt } from "./look.ts";
import { defineTool } from "./tool.ts";

export const readFileTool = defineTool({
  name: "read_file",
  description: "Read text, a document, mail or image. raw: source or formulas. look: see that page.",
  input: z.object({
    path: z.string(),
    page: z.coerce.number().optional(),
    pdf_page: z.coerce.number().optional(),
    raw: z.boolean().optional(),
    look: z.coerce.number().optional(),
  }),
  repeatable: true,
  readsOnly: true,
  async run({ path: asked, page: wanted, pdf_page, raw, look }, context) {
    const { workspace, seesImages } = context;
    const path = workspace.resolve(asked, "read");
    const entry = entryAt(path.absolute);
    if (!entry) throw await missingFile(workspace, path);
    if (entry.isDirectory()) return { output: `${path.relative} is a folder:\n${await listing(asked, context)}` };
    if (look && !whyNoText(path.relative, "document")) return lookAt(path, look, context);

    const pageChars = pageSize(context.maxOutputChars);
    const options = { page: wanted || 1, pdfPage: pdf_page || undefined, pageChars, seesImages, raw };
    const { text, page, pages, images } = await readDocument(path.absolute, options);
    context.noteRead(path.relative);
    const nothing = entry.size === 0 ? "(The file is empty.)" : "(There is no text to show. For HTML, try raw: true.)";
    return { output: withPageFooter(text || nothing, page, pages), ...(images && { images }) };
  },
});
