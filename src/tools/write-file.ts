import { z } from "zod";
import { readText } from "../documents/text.ts";
import { entryAt } from "../system/files.ts";
import { encodeText } from "../text/encoding.ts";
import { withLineEndsOf, writableFile } from "./files.ts";
import { defineTool } from "./tool.ts";

export const writeFileTool = defineTool({
  name: "write_file",
  description: "Write a text file.",
  input: z.object({ path: z.string(), content: z.string(), append: z.boolean().optional() }),
  repeatable: true,
  async run({ path: asked, content, append }, context) {
    const path = writableFile(context.workspace, asked);
    if (!append || !entryAt(path.absolute)) {
      context.writeFile(path, Buffer.from(content));
      return { output: `Wrote ${path.relative} (${Buffer.byteLength(content)} bytes).` };
    }
    const file = await readText(path.absolute);
    const bytes = await encodeText(file.text + withLineEndsOf(file.text, content), file);
    context.writeFile(path, bytes);
    return { output: `Appended to ${path.relative} (now ${bytes.length} bytes).` };
  },
});
