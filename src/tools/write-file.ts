import { z } from "zod";
import { whyNoText } from "../documents/extensions.ts";
import { readText } from "../documents/text.ts";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { encodeText } from "../text/encoding.ts";
import { withLineEndsOf, writableFile } from "./files.ts";
import { defineTool } from "./tool.ts";

const DECLARES_UTF8 = /^\s*(<\?xml[^>]*encoding|(?=<).{0,1000}?<meta[^>]*charset)=["']?utf-8/is;

const orNothing = (error: unknown) => (error instanceof Refusal ? undefined : Promise.reject(error));

/** New content in the encoding, byte order mark and line ends of the file that it replaces, as far as they can hold it. */
async function likeEarlier(absolute: string, content: string): Promise<{ bytes: Uint8Array; note: string }> {
  const file = entryAt(absolute) && (await readText(absolute).catch(orNothing));
  if (!file) return { bytes: Buffer.from(content), note: "" };
  const text = withLineEndsOf(file.text, file.bom ? content.replace(/^\ufeff/, "") : content);
  const staysSo = file.encoding === "utf-8" || !DECLARES_UTF8.test(content);
  const bytes = staysSo ? await encodeText(text, { ...file, lossy: undefined }).catch(orNothing) : undefined;
  if (bytes) return { bytes, note: "" };
  return {
    bytes: Buffer.from(text),
    note: ` It was in ${file.encoding}, which does not suit the new text, and is now in UTF-8.`,
  };
}

export const writeFileTool = defineTool({
  name: "write_file",
  description: "Write a text file.",
  manual: "Create or replace a whole text file. Write a very long one in pieces, with append.",
  input: z.object({ path: z.string(), content: z.string(), append: z.boolean().optional() }),
  repeatable: true,
  async run({ path: asked, content, append }, context) {
    const path = writableFile(context.workspace, asked);
    if (!append || !entryAt(path.absolute)) {
      const { bytes, note } = await likeEarlier(path.absolute, content);
      context.writeFile(path, bytes);
      const warning = whyNoText(path.relative, "plain")
        ? " It holds text, so it is not what its name says. For a document, use render."
        : "";
      return { output: `Wrote ${path.relative} (${bytes.length} bytes).${note}${warning}` };
    }
    const file = await readText(path.absolute);
    const bytes = await encodeText(file.text + withLineEndsOf(file.text, content), file);
    context.writeFile(path, bytes);
    return { output: `Appended to ${path.relative} (now ${bytes.length} bytes).` };
  },
});
