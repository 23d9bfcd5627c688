import { expect, test } from "vitest";
import { z } from "zod";
import { BUILTIN_CHECKS } from "../../src/checks/kinds.ts";
import { checkProblem, describeCheck, runCheck } from "../../src/checks/run.ts";
import { Refusal } from "../../src/errors.ts";
import { checkContext, checkOn } from "../support/checks.ts";

test.each([
  [{ kind: "words", path: "a" }, 'Unknown check kind "words". The kinds are file, contains,'],
  [{ kind: "file", path: "a", minWords: 5 }, 'unknown field "minWords". Usage: file {path, min_words?'],
  [{ kind: "file" }, '"path" is missing'],
  [{ kind: "file", path: "a", min_words: 9, max_words: 5 }, '"min_words": must not be above max_words'],
  [{ kind: "contains", path: "a" }, "needs text or pattern"],
  [{ kind: "contains", path: "a", pattern: "(" }, '"pattern": Invalid regular expression'],
  [{ kind: "sections", path: "a", headings: [] }, '"headings"'],
  [{ kind: "json", path: "a", schema: { type: "text" } }, "not a valid JSON Schema"],
  [{ kind: "json", path: "a", schema: { requird: ["a"] } }, 'unknown keyword "requird"'],
  [{ kind: "command", run: " " }, '"run": must not be empty'],
])("%j is refused when the plan is read", (check, message) => {
  expect(checkProblem(check, BUILTIN_CHECKS)).toContain(message);
});

test("null stands for a field that was left out", () => {
  const check = { kind: "file", path: "a.md", min_words: 5, max_words: null };
  expect(checkProblem(check, BUILTIN_CHECKS)).toBeUndefined();
  expect(describeCheck(check, BUILTIN_CHECKS)).toBe("a.md has at least 5 words");
});

const custom = { kind: "mine", fields: z.object({ path: z.string() }), usage: "", describe: () => "" };

test("a custom kind's path is confined, and its crash is a failure", async () => {
  const kinds = [{ ...custom, run: () => Promise.reject(new Error("oops")) }];
  const run = (path) => runCheck({ kind: "mine", path }, kinds, checkContext());
  expect((await run("../a")).found).toContain("outside the workspace");
  expect(await run("a")).toEqual({ passed: false, found: "The mine check could not be run: oops" });
});

test("a refused command fails its check", async () => {
  const runCommand = () => Promise.reject(new Refusal("There is no sandbox."));
  expect(await checkOn({}, { kind: "command", run: "true" }, { runCommand })).toEqual({
    passed: false,
    found: "There is no sandbox.",
  });
});

test("an abort and a fault of the reviewing model are thrown, not counted against the work", async () => {
  const check = { kind: "review", path: "a.md", criteria: "good" };
  const review = () => Promise.reject(new Error("out of credit"));
  await expect(checkOn({ "a.md": "a" }, check, { review })).rejects.toThrow("out of credit");
  await expect(checkOn({ "a.md": "a" }, check, { signal: AbortSignal.abort(new Error("stop")) })).rejects.toThrow(
    "stop",
  );
});

test.each([
  [{ kind: "contains", path: "chart.PNG", text: "Sales" }, "chart.PNG is an image"],
  [{ kind: "file", path: "all.zip", min_words: 5 }, "all.zip is an archive"],
  [{ kind: "csv", path: "a.xlsx" }, "not plain text"],
  [{ kind: "sections", path: "out/", headings: ["A"] }, "is a folder"],
  [{ kind: "file", path: "chart.png" }, undefined],
  [{ kind: "unchanged", path: "chart.png" }, undefined],
  [{ kind: "contains", path: "deck.pptx", text: "Sales" }, undefined],
])("a plan cannot put a text check on a file with no text: %j", (check, problem) => {
  expect(checkProblem(check, BUILTIN_CHECKS)).toEqual(problem && expect.stringContaining(problem));
});
