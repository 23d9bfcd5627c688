import { expect, test } from "vitest";
import { fenceFor, paragraphs } from "../../src/text/markdown.ts";

test("a fence is longer than any that its text holds", () => {
  expect(["plain", "`a`", "````\ncode\n````"].map(fenceFor)).toEqual(["```", "```", "`````"]);
});

test("parts that are absent leave no blank lines", () => {
  expect(paragraphs("a", "", false, undefined, "b")).toBe("a\n\nb");
});
