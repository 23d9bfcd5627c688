import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { expect, test } from "vitest";
import { diffsOf } from "../../src/changes/diffs.ts";
import { loadState } from "../../src/journal/journal.ts";
import { hunksBetween } from "../../src/text/diff.ts";
import { openVersions } from "../../src/workspace/versions.ts";
import { EXHAUSTIVE, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, finish, subtask, write } from "../support/milepost.ts";
import { pictureOf, runOf, sh, shell } from "./support.ts";

sampleThisFile();

const COMMAND = `${process.execPath} ${join(import.meta.dirname, "../../dist/milepost.js")}`;

test("outside git, the diff turns the folder as it was into the folder as it is", async () => {
  const files = {
    "crlf.txt": "a\r\nb\r\n",
    "latin.txt": Buffer.from("caf\xe9\nold\n", "latin1"),
    "no end.txt": "one\ntwo",
    "gone.txt": "Gone.\n",
    "run.sh": "true\n",
    turns: "A file.\n",
  };
  const run = await runOf(files, [
    shell(`sed -i s/b/c/ crlf.txt; sed -i s/old/new/ latin.txt; printf '\\nthree' >> 'no end.txt'; rm gone.txt turns
           chmod +x run.sh; ln -s run.sh turns; touch empty; echo x > $'tab\\t"é"'; echo y > $'na\\xefve'`),
  ]);
  const copy = folderWith();
  cpSync(run.root, copy, { recursive: true });
  expect((await run.run()).code).toBe(0);
  sh(copy, `${COMMAND} diff -w ${run.root} | git apply`);
  expect(pictureOf(copy)).toEqual(pictureOf(run.root));
});

test("a subtask's diff has its own step alone, binary files are marked, and limits leave the counts whole", async () => {
  const run = await bench({
    files: { "list.txt": "0\n" },
    plan: [subtask("a"), subtask("b", { depends_on: ["a"] })],
    worker: ({ subtask: id }) => [
      shell(`echo ${id} >> list.txt; printf '\\0${id}' > data.bin`),
      write(`out/${id}.md`, Array.from({ length: 100 }, (_, n) => `Line ${n}.\n`).join("")),
      finish(),
    ],
  });
  await run.run();
  writeFileSync(join(run.root, "list.txt"), "The user's, afterwards.\n");
  const { stdout } = await run.command("diff", "b");
  expect(stdout).toContain("@@ -1,2 +1,3 @@\n 0\n a\n+b\n");
  expect(stdout).toContain("Binary files a/data.bin and b/data.bin differ\n");
  expect(stdout).not.toContain("out/a.md");
  expect((await run.command("diff", "--stat")).stdout).toContain("4 files, +202 -0\n");
  expect(await run.command("diff", "c")).toMatchObject({ code: 2, stderr: expect.stringContaining("It has: a, b.") });

  const state = loadState(join(run.root, ".milepost/runs/0001/journal.jsonl"));
  const versions = openVersions(join(run.root, ".milepost/versions"));
  const cut = diffsOf(state, (hash) => versions.load(hash), { maxFileBytes: 200 }).at(-1);
  expect(cut).toMatchObject({ path: "out/b.md", added: 100, isCut: true });
  expect(cut.patch.toString()).toMatch(/\+Line \d+\.\n$/);
  expect(diffsOf(state, (hash) => versions.load(hash)).at(-1).isCut).toBe(false);
});

test.runIf(EXHAUSTIVE)("texts that differ in too many lines to compare still get hunks that apply", () => {
  const text = (word) => `${"same\n".repeat(9)}${Array.from({ length: 2600 }, (_, n) => `${word}${n}\n`).join("")}end`;
  const hunks = hunksBetween(text("a"), text("b"));
  expect(hunks).toMatchObject({ added: 2600, removed: 2600 });
  expect(applyPatch(text("a"), hunks.text)).toBe(text("b"));
});
