import { z } from "zod";
import { refuseMissingPage, splitText } from "../documents/pages.ts";
import { clip } from "../text/clip.ts";
import { pageSize, withPageFooter } from "./files.ts";
import { defineTool } from "./tool.ts";
import { download } from "./web/download.ts";
import { pageText } from "./web/page-text.ts";

export const fetchUrlTool = defineTool({
  name: "fetch_url",
  description: "Get a URL as text.",
  manual:
    "Get a web page or a document (PDF, DOCX, JSON…) as text, to read or cite it. A long one comes in parts: ask for the next with page. It runs no scripts, and saves nothing: download with the shell.",
  input: z.object({ url: z.string().trim(), page: z.coerce.number().optional() }),
  repeatable: true,
  readsOnly: true,
  async run({ url, page: wanted }, context) {
    const answer = await download(url, context.signal, context.allowedHosts);
    if (answer.status >= 300) {
      const said = await pageText(answer).catch(() => "");
      return { output: `${url} answered with HTTP ${answer.status}.\n${clip(said, 1000)}`.trimEnd(), failed: true };
    }
    const text = await pageText(answer);
    const page = wanted || 1;
    const pages = splitText(text, pageSize(context.maxOutputChars));
    refuseMissingPage(page, pages.length);
    context.noteRead(url, text);
    const shown = pages[page - 1] || "(The page has no text. It may need JavaScript: try another source.)";
    return { output: withPageFooter(shown, page, pages.length) };
  },
});
