import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadSettings } from "../../src/cli/settings/load.ts";
import { decodeLine } from "../../src/journal/lines.ts";
import { dashed, SETTING_LIST } from "../../src/settings/list.ts";
import { folderWith } from "../support/folders.ts";
import { bench, finish, write } from "../support/milepost.ts";

const page = (name) => readFileSync(join(import.meta.dirname, "../../docs", name), "utf8");
const example = (name, language) => new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, "s").exec(page(name))[1];

test("the manual's plan runs", async () => {
  const table = "| Item | Cost |\n|---|---|\n| Van | 300 |\n| Boxes | 50 |\n| Total | 350 |\n";
  const run = await bench({
    files: { "plan.yaml": example("plans.md", "yaml") },
    worker: ({ subtask }) => [write(`out/${subtask}.md`, table), finish()],
  });
  expect((await run.command("run", "--plan", "plan.yaml", ...run.model)).code).toBe(0);
  expect(run.statuses()).toEqual({ survey: "done", costs: "done" });
});

test("the manual's settings load, and it names every setting", async () => {
  const workspace = folderWith({ "milepost.yaml": example("commands.md", "yaml") });
  expect((await loadSettings({ workspace }, { HOME: workspace })).settings).toMatchObject({
    maxTime: 7_200_000,
    parallel: 2,
  });
  const names = SETTING_LIST.map(({ name }) => dashed(name));
  expect(names.filter((name) => !page("commands.md").includes(`\`${name}\``))).toEqual([]);
});

test("the manual's journal line has the right checksum", () => {
  expect(decodeLine(Buffer.from(example("formats.md", "json")))).toMatchObject({ seq: 7, subtask: "costs" });
});
