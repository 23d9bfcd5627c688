import { z } from "zod";
import { openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import { readText } from "../documents/text.ts";
import { messageOf } from "../errors.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank, textOrNumber } from "./fields.ts";
import { readIn } from "./files.ts";
import { fail, pass, quoted } from "./result.ts";
import { withinTimeLimit } from "./time-limit.ts";

/** `^` and `$` match at each line. Leading flags such as `(?i)`, usual in other languages, are honoured. */
function compile(pattern: string): RegExp {
  const [prefix = "", written = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const flags = [...new Set(`m${written}`)].join("");
  try {
    return new RegExp(pattern.slice(prefix.length), `${flags}u`);
  } catch {
    // Unicode mode refuses needless escapes such as `\-`, which people write all the time.
    return new RegExp(pattern.slice(prefix.length), flags);
  }
}

const pattern = nonBlank.superRefine((source, context) => {
  try {
    compile(source);
  } catch (error) {
    context.addIssue({ code: "custom", message: messageOf(error) });
  }
});

const fields = z
  .strictObject({ path: nonBlank, text: textOrNumber.optional(), pattern: pattern.optional() })
  .refine((check) => check.text !== undefined || check.pattern !== undefined, "needs text or pattern");

/** A web page, a notebook or a mail is searched both as it reads and as it is written. */
async function readings(absolute: string): Promise<string[]> {
  const document = await openDocument(absolute);
  const hasSource = ["html", "ipynb", "eml", "rtf"].includes(document.format);
  const texts = [await textOf(document), ...(hasSource ? [(await readText(absolute)).text] : [])];
  return texts.map((text) => text.normalize().replace(/\r\n?/g, "\n"));
}

const unwrapped = (text: string) => text.normalize().replace(/\s+/g, " ");

export const containsCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "contains",
  fields,
  usage:
    "contains {path, text or pattern}: has the text, case and all, or matches the regular expression ((?i) ignores case)",
  reads: () => "document",
  describe: ({ path, text, pattern }) =>
    `${path} ${[text && `contains "${text}"`, pattern && `matches /${pattern}/`].filter(Boolean).join(" and ")}`,
  advice: "Letter case counts, except in a pattern that starts with (?i).",
  async run({ path, text, pattern }, context) {
    const contents = await readIn(context, path, readings);
    if (text !== undefined && !contents.some((each) => unwrapped(each).includes(unwrapped(text).trim()))) {
      const otherCase = contents.some((each) => unwrapped(each).toLowerCase().includes(unwrapped(text).toLowerCase()));
      return fail(`${path} does not contain ${quoted(text, 200)}${otherCase ? ", except in other letter case" : ""}.`);
    }
    if (pattern === undefined) return pass();
    const expression = compile(pattern.normalize());
    const match = contents.map((each) => withinTimeLimit(each.length, () => expression.exec(each))).find(Boolean);
    return match ? pass(`found ${quoted(match[0])}`) : fail(`Nothing in ${path} matches /${pattern}/.`);
  },
};
