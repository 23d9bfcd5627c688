import { posix } from "node:path";
import { z } from "zod";
import { fileSize, readBytes } from "../documents/bytes.ts";
import { LIMITS, refuseAbove } from "../documents/limits.ts";
import { Refusal, unlessRefused } from "../errors.ts";
import { isFile } from "../system/files.ts";
import { firstFew } from "../text/amounts.ts";
import { missingFile, writableFile } from "./files.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const MOST_SHOWN = 20;

/** A source may name a file from its own folder, as Markdown does, or from the workspace's, as tools do. */
async function readNamed(asked: string, folder: string, { workspace, noteRead }: ToolContext): Promise<Buffer> {
  const beside = unlessRefused(() => workspace.resolve(posix.join(folder, asked), "read"));
  const path = beside && isFile(beside.absolute) ? beside : workspace.resolve(asked, "read");
  if (!isFile(path.absolute)) throw await missingFile(workspace, path);
  const size = await fileSize(path.absolute);
  refuseAbove(LIMITS.rendered, size, path.relative, "Use a smaller file.");
  noteRead(path.relative);
  return readBytes(path.absolute, 0, size);
}

export const renderTool = defineTool({
  name: "render",
  description: "Make DOCX, PPTX or PDF from Markdown, XLSX from CSV.",
  manual:
    "Make a DOCX, PPTX, PDF or HTML file from Markdown, or an XLSX from CSV or YAML. Use it for any office document. With no arguments it gives its guide: read that first.",
  advanced: ["template", "formulas"],
  input: z.object({
    from: z.string().optional(),
    to: z.string().optional(),
    template: z.string().optional(),
    formulas: z.boolean().optional(),
  }),
  repeatable: true,
  async run({ from, to, template, formulas }, context) {
    const { GUIDE, render } = await import("../render/render.ts");
    if (!from && !to) return { output: GUIDE };
    if (!from || !to) throw new Refusal("Give both from, the source file, and to, the file to make.");
    const target = writableFile(context.workspace, to);
    const read = (path: string) =>
      readNamed(path, path === from || path === template ? "." : posix.dirname(from), context);
    const { bytes, extent, remarks, faults } = await render({
      from,
      to,
      template: template || undefined,
      formulas,
      read,
    });
    context.writeFile(target, bytes);
    const lines = [
      `Wrote ${target.relative} (${extent ? `${extent}, ` : ""}${bytes.length} bytes).`,
      ...remarks.slice(0, MOST_SHOWN),
      faults.length > 0 && `It has faults, and will not pass as an output: ${firstFew(faults, MOST_SHOWN)}.`,
    ];
    return { output: lines.filter(Boolean).join("\n"), ...(faults.length > 0 && { failed: true }) };
  },
});
