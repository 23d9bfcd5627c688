import { z } from "zod";
import { documentText } from "../documents/read.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank, textOrNumber } from "./fields.ts";
import { readIn } from "./files.ts";
import { withoutMarkup } from "./markdown.ts";
import { isStub, outline } from "./outline.ts";
import { fail, listed, pass, quoted } from "./result.ts";
import { nameKey } from "./words.ts";

const fields = z.strictObject({ path: nonBlank, headings: z.array(textOrNumber).min(1) });

const NUMBERING =
  /^[^\p{L}\p{N}]*(\d\d?(\.\d+)*[.):、]?\s|\d\d?[.)、](?!\d)|([ivx]+|[a-z])[.)]\s|[一二三四五六七八九十]+[、.)）]|(part|section|chapter|step) \w+\s?[.:–—-])/iu;

/** A heading may be numbered, and may go on after a colon, a dash or a bracket: "2. Budget (EUR)" is "Budget". */
function answersTo(heading: string, wanted: string): boolean {
  const title = withoutMarkup(heading);
  const forms = [title, title.replace(NUMBERING, "")].flatMap((form) => [
    form,
    form.replace(/([:：(（{]| [-–—] ).*/, ""),
  ]);
  const name = withoutMarkup(wanted).replace(/^#+ /, "");
  return forms.some((form) => [name, name.replace(NUMBERING, "")].some((each) => nameKey(each) === nameKey(form)));
}

export const sectionsCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "sections",
  fields,
  usage: "sections {path, headings: [..]}: has each Markdown heading, with text under it",
  reads: () => "document",
  describe: ({ path, headings }) =>
    `${path} has text under each of the headings ${headings.map((each) => `"${each}"`).join(", ")}`,
  advice: "Word each Markdown heading just so; it may be numbered, and others may be added.",
  async run({ path, headings }, context) {
    const sections = outline(await readIn(context, path, documentText));
    const missing: string[] = [];
    const empty: string[] = [];
    for (const wanted of headings) {
      const found = sections.filter(({ heading }) => answersTo(heading, wanted));
      if (found.length === 0) missing.push(quoted(wanted));
      else if (found.every(({ body }) => body === "" || isStub(body))) empty.push(quoted(wanted));
    }
    if (missing.length + empty.length === 0) return pass();
    const written = sections.map(({ heading }) => quoted(heading, 40));
    const present = listed(written, 12);
    const problems = [
      missing.length > 0 && `${path} has no heading ${listed(missing)}.`,
      missing.length > 0 && (present ? `Its headings are ${present}.` : 'A heading is a line that starts with "## ".'),
      empty.length > 0 && `${path} has no text under ${listed(empty)}.`,
    ];
    return fail(problems.filter(Boolean).join(" "));
  },
};
