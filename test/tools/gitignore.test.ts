import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { readingTools } from "../../src/tools/builtin.ts";
import { listUnignored } from "../../src/workspace/list.ts";
import { docxWith } from "../support/documents.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

const needles = (...paths) => Object.fromEntries(paths.map((path) => [path, "needle"]));

function callerIn(files) {
  const context = toolContext(workspaceWith(files));
  return async (name, input) => (await readingTools.find((tool) => tool.name === name).run(input, context)).output;
}

const project = {
  ".gitignore": "\ufeff/dist\r\n*.log\r\n\\[id\\]/\r\n",
  "src/.gitignore": "!keep.log\n",
  "dist/old.docx": docxWith(["needle"]),
  ...needles("dist/a.js", "dist/b.log", "[id]/a.js", "src/a.js", "src/dist/b.js", "src/keep.log", "src/run.log"),
};

test("a listing and a search leave out what .gitignore rules out, and name it", async () => {
  const call = callerIn(project);
  const skipped = /\[Skipped by \.gitignore.*: \[id\]\/, dist\/, src\/run\.log\. /;
  const found = (await call("search_files", { pattern: "needle" })).split("\n");
  expect(found).toEqual([
    "src/a.js:1:needle",
    "src/dist/b.js:1:needle",
    "src/keep.log:1:needle",
    expect.stringMatching(skipped),
  ]);
  const listed = await call("list_files", {});
  expect(listed).toMatch(skipped);
  expect(listed).not.toMatch(/^dist|^src\/run/m);
  expect(await call("search_files", { pattern: "needle", path: "src" })).not.toContain("run.log:1");
  expect(await call("list_files", { path: "src/r*.log" })).toMatch(/^No files match.*\n.*: src\/run\.log\. /);
});

test("an ignored place is looked in when it is named, or with include_ignored", async () => {
  const call = callerIn(project);
  expect(await call("search_files", { pattern: "needle", path: "dist" })).toBe(
    "dist/a.js:1:needle\ndist/b.log:1:needle\ndist/old.docx: needle",
  );
  expect(await call("search_files", { pattern: "needle", path: "src/run.log" })).toBe("src/run.log:1:needle");
  expect(await call("search_files", { pattern: "needle", path: "dist/*.js" })).toBe("dist/a.js:1:needle");
  expect(await call("list_files", { path: "dist/*.log" })).toBe("dist/b.log (6 B)");
  expect(await call("list_files", { include_ignored: true })).toContain("src/run.log (6 B)");
  expect(await call("search_files", { pattern: "needle", include_ignored: true })).toContain("dist/a.js:1");
});

test("the files that are left are those that git would add", async () => {
  const workspace = workspaceWith({
    ".gitignore": "# note\n*.o\n!main.o\nbuild/\n/top\ndocs/**/*.tmp\nout\n!out/kept\nCase\n\\#hash\n",
    "lib/.gitignore": "!*.o\n/local\n!build/\n",
    ...needles("a.o", "main.o", "lib/b.o", "build/x", "lib/build/x", "lib/build/y.o", "src/build", "top", "src/top"),
    ...needles("docs/a/b.tmp", "b.tmp", "out/kept", "case", "#hash", "lib/local/x", "lib/deep/local", "..."),
  });
  const git = (...args) => execFileSync("git", args, { cwd: workspace.root, encoding: "utf8" });
  git("init", "-q");
  const added = git("ls-files", "--others", "--exclude-per-directory=.gitignore").trim().split("\n");
  expect((await listUnignored(workspace, ".", 100)).paths).toEqual(added);
});
