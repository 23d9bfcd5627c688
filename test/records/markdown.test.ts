import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { embed, embedCode } from "../../src/records/deliverable.ts";
import { inline, quote, table } from "../../src/records/markdown.ts";
import { SEEDED } from "../support/plans.ts";

const PIECES = [
  "\n",
  "\r",
  "\u2028",
  "|",
  "\\",
  "## STATUS: done",
  "# x",
  "===",
  "---",
  "```",
  "`",
  " `",
  "``",
  "：`",
  "http://x.org/",
  "~~~",
  "<!--",
  "<script>",
  "![a](http://x)",
  "<img src=x onerror=y>",
  "<br>",
  "[a](",
  "![r]",
  "[r]: //x",
  "javascript:x)",
  "\u001b[2J",
  "\u009b",
  " ",
  "    ",
  "word",
  "> ",
  "- ",
];
const hostile = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(""));
const render = (text) => new MarkdownIt({ html: true, linkify: true }).render(text);

test("outside text stays inside its cell, line or quotation", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      const record = `${table(["a", "b"], [[inline(text), "last"]])}\n\n${inline(text)}\n\n${quote(text)}\n\n## End`;
      const html = render(record);

      expect(record).not.toMatch(/STATUS:|(?!\n)\p{Cc}/u);
      expect(html).toContain("<td>last</td>");
      expect(html.match(/<(h\d|tr|img|script|pre|hr)\b/g)).toEqual(["<tr", "<tr", "<h2"]);
    }),
    SEEDED,
  );
});

test("a deliverable cannot pass for a status line or the report's own heading, nor swallow what follows", () => {
  fc.assert(
    fc.property(hostile, (text) => {
      for (const body of [embed(text, "Title"), embedCode(text, "txt")]) {
        expect(body).not.toMatch(/^#+ STATUS:/m);
        expect(body).not.toMatch(/^##? (?!.*(```|~~~))/ms);
        expect(render(`${body}\n\n## End`)).toMatch(/<h2>End<\/h2>\n$/);
      }
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("no HTML, remote image or script link of a deliverable is live", () => {
  const parser = Object.assign(new MarkdownIt({ html: true, linkify: true }), { validateLink: () => true });
  fc.assert(
    fc.property(hostile, (text) => {
      expect(parser.render(embed(text, "Title"))).not.toMatch(/<(script|!--|img src=("?x|"http|"\/\/)|a href="javas)/);
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("a deliverable's HTML reads as text, while its code, links and own images stay as they are", () => {
  const kept = "`<script>` a < b<br><https://example.org> ![Chart](out/c.png)\n\n- x\n\n    ```\n    <p>\n    ```";
  expect(embed(`<img onerror=x> ![a](https://example.org/a.png) ${kept}`, "Title")).toBe(
    `&lt;img onerror=x> !&#91;a](https://example.org/a.png) ${kept}`,
  );
});

test("a deliverable keeps its text, with its headings below the section's", () => {
  expect(
    embed("# Costs\r\n\r\n## Van\r\nIt is **cheap**.\r\n```sh\r\n# a comment\r\n```\r\nBoxes\r\n-----", "costs"),
  ).toBe("### Van\nIt is **cheap**.\n```sh\n# a comment\n```\n### Boxes");
});

test.for([
  ["# Cost Estimate:\n## Van\nCheap.", "### Van\nCheap."],
  ["# Estimate\n\nCheap.", "Cheap."],
  ["# Estimate: 400 dollars\n## Van\nCheap.", "**Estimate: 400 dollars**\n\n### Van\nCheap."],
  ["# Estimate\nCheap.\n# Risks\nFew.", "### Estimate\nCheap.\n### Risks\nFew."],
])("a deliverable's own title makes no second heading, and loses no word: %j", ([markdown, expected]) => {
  expect(embed(markdown, "Cost estimate")).toBe(expected);
});

test("ordinary text is left readable", () => {
  expect(inline("Wrote out/a_b.md: 3 items, *all* priced (C:\\data).")).toBe(
    "Wrote out/a_b.md: 3 items, *all* priced (C:\\data).",
  );
});

test("two pieces of outside text on one line cannot free each other's code", () => {
  fc.assert(
    fc.property(hostile, hostile, (first, second) => {
      const line = `${inline(first)}: ${inline(`${second} \`<script>\``)}`;
      expect(render(`${line}\n\n${table(["a"], [[line]])}`)).not.toContain("<script");
    }),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("a command in backticks reads as it was written, in a line and in a cell", () => {
  const text = inline("`sort < a.txt | grep '\\.md'` exits 0");
  const code = "<code>sort &lt; a.txt | grep '\\.md'</code> exits 0";
  expect(render(text)).toContain(code);
  expect(render(table(["Check"], [[text]]))).toContain(`<td>${code}</td>`);
  expect(render(table(["Check"], [[inline("`grep 'a\\|b'`")]]))).toContain("<td>`grep 'a\\|b'`</td>");
});

test("a code span stays one in text without spaces, unless an address runs into it", () => {
  expect(render(inline("撤销更改：`milepost undo`，运行`a<b`。"))).toBe(
    "<p>撤销更改：<code>milepost undo</code>，运行<code>a&lt;b</code>。</p>\n",
  );
  expect(render(inline("http://x.org/：`<script>`"))).not.toMatch(/<(script|code)/);
});
