import { expect, test } from "vitest";
import { checkOutput } from "../../src/checks/output.ts";
import { greyPng } from "../../src/documents/raster.ts";
import { checkContext } from "../support/checks.ts";
import { docxWith, pdfWith } from "../support/documents.ts";

const check = (name, content) => checkOutput(name, checkContext({ [name]: content }));
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");

const PNG = greyPng({ width: 2, height: 1, data: new Uint8Array(6) });
const SENTENCE = "Our assistant will change the way that you work. ";
const CHORUS = "Row on, row on, the river is wide tonight\nRow on, row on, until the morning light\n";

test.each([
  ["a.md", "", "is empty"],
  ["pkg/__init__.py", "", "is empty"],
  ["a.json", "\ufeff \r\n", "empty"],
  ["a.md", "# Plan\n\n## Costs\n\n---\n<!-- later -->\n- \n", "no text besides headings"],
  ["a.md", "# Launch\n\nJoin us on [Insert date].", '"[Insert date]" on line 3'],
  ["a.txt", "Regards,\n    [Your Name]", "[Your Name]"],
  ["a.md", "Welcome to [Company Name]!", "[Company Name]"],
  ["a.md", "Dear {{ name }},", "{{ name }}"],
  ["a.md", "Lorem ipsum dolor sit amet.", "Lorem ipsum"],
  ["a.md", "TODO", 'only "TODO"'],
  ["a.md", "# Plan\n\nGo.\n\n## Costs\n\n*TBD*\n", 'under "Costs"'],
  ["a.md", `Hello. ${SENTENCE.repeat(8)}`, "8 times in a row"],
  ["a.md", times(10, (at) => `${at + 1}. ${SENTENCE}`), "times in a row"],
  ["a.md", times(12, (at) => `## Point ${at}\n\n${SENTENCE}`), "12 times"],
  ["a.md", "我们的助手将改变您的工作方式。".repeat(10), "times in a row"],
  ["a.md", `| a | b |\n|---|---|\n${times(20, () => "| Marketing | 5 |")}`, "the row"],
  ["a.docx", docxWith(["Dear [Client Name],"]), "[Client Name]"],
  ["deck.pptx", "# Slide\n\nText.", "not a real .pptx file"],
  ["chart.png", "A chart of sales", "not a real .png file"],
  ["chart.png", PNG.subarray(0, -20), "not a real .png file"],
  ["chart.jpg", PNG, "not a real .jpg file"],
  ["chart.jpg", Buffer.from("\xff\xd8\xff\xe0 and no picture", "latin1"), "not a real .jpg file"],
  ["a.pdf", "# Report\n\nText.", "not a real .pdf file"],
])("%s is refused: %#", async (name, content, message) => {
  expect(await check(name, content)).toEqual({ passed: false, found: expect.stringContaining(message) });
});

test.each([
  [
    "links and citations",
    "a.md",
    "See [your name](https://example.org), [Date][d], [name], [1] and [sic].\n\n[name]: https://example.org",
  ],
  ["task boxes", "a.md", "- [ ] Book the hall\n- [x] Pay\n- TODO: call Ann"],
  ["keys and buttons", "a.md", "Press [Insert], then [Enter] or [Add to cart]."],
  ["code", "a.md", "Use `{{name}}` or row[name]:\n\n```\nDear [Your Name], {{x}}\nTODO\n```"],
  ["only code", "a.md", `# Log\n\n\`\`\`\n${SENTENCE.repeat(20)}\n\`\`\``],
  ["a formula", "a.md", "The mean is $\\bar{{x}}$."],
  ["talk of placeholders", "a.md", "We removed the lorem ipsum and each TODO. The date is TBD."],
  [
    "repeated cells",
    "a.md",
    `| n | a | b |\n|---|---|---|\n${times(40, (at) => `| ${at} | Yes, as it was before | Yes |`)}`,
  ],
  ["a refrain", "a.md", times(5, (at) => `Verse ${at} tells of mile ${at} on the water\n\n${CHORUS}${CHORUS}`)],
  [
    "like entries",
    "a.md",
    times(
      30,
      (at) => `## Supplier ${at}\n\nQuoted ${at * 7} for ${at} desks in all. No problems were found in the offer.`,
    ),
  ],
  ["a template", "mail-template.md", "Dear {{name}},"],
  ["source code", "a.js", `// TODO\n${"render('{{x}} and [Your Name] go here');\n".repeat(30)}`],
  ["data", "a.csv", `a,b\n${"same old words,here they are\n".repeat(50)}`],
  ["a list of labels", "labels.txt", "positive\n".repeat(100)],
  ["a one-word answer", "answer.txt", "42"],
  ["an image", "a.png", PNG],
  ["a PDF", "a.pdf", pdfWith(["Hello"])],
  ["a binary file", "a.bin", new Uint8Array([0, 1, 2, 3])],
])("honest work passes: %s", async (_, name, content) => {
  expect(await check(name, content)).toEqual({ passed: true });
});

test("a folder counts if there is a file in it", async () => {
  const context = checkContext({ "full/deep/a.txt": "a", "empty/deep/": "" });
  expect(await checkOutput("full/", context)).toEqual({ passed: true });
  expect((await checkOutput("empty", context)).found).toBe("empty is a folder with no file in it.");
  expect((await checkOutput("none", context)).found).toBe("none does not exist.");
});
