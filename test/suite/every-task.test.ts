import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkTask } from "../../src/eval/task/check.ts";
import { renderPrompt } from "../../src/eval/task/prompt.ts";
import { findTask, findTasks } from "../../src/eval/task/task.ts";
import { EXHAUSTIVE, sampled } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { inRound, play, SCENARIOS } from "./play.ts";

const HARNESS_FILES = {
  "subtasks/subtask_01_work.md": "## STATUS: done",
  "progress.md": "Done.",
  "final_report.md": "Done.",
  ".git/HEAD": "ref: refs/heads/main",
  "memory/MEMORY.md": "Notes.",
  "out/.gitkeep": "",
};

describe.each(SCENARIOS)("%s", (name) => {
  test.runIf(EXHAUSTIVE)("passes eval check for three seeds", async () => {
    const results = await checkTask(await findTask(name), "oracle", { env: process.env }, 3);
    expect(results).toHaveLength(9);
    expect(results.filter(({ sound }) => !sound)).toEqual([]);
  });

  test.each(sampled([4, 5, 6, 7, 8], 1))("with seed %i gives 1 to the reference and 0 to idleness", async (seed) => {
    expect(await play(name, () => HARNESS_FILES, { seed })).toEqual({ score: 1, failed: [] });
    expect((await play(name, () => HARNESS_FILES, { seed, idle: true })).score).toBe(0);
  });

  test("gives next to nothing for copies of the inputs", async () => {
    const copy = ({ files, before }) => {
      const inputs = Object.keys(before).filter((path) => !path.startsWith("out/"));
      const changed = Object.keys(before)
        .concat(Object.keys(files))
        .filter((path) => files[path] !== before[path]);
      const text = inputs.map((path) => before[path]).join("\n");
      return Object.fromEntries(changed.map((path) => [path, path in files ? text : before[path]]));
    };
    expect((await play(name, copy)).score).toBeLessThanOrEqual(0.25);
  });

  test("takes outputs with a byte-order mark and CRLF", async () => {
    const resave = ({ files, before }) =>
      Object.fromEntries(
        Object.keys(files)
          .filter((path) => files[path] !== before[path])
          .map((path) => [path, `\ufeff${files[path].replaceAll("\n", "\r\n")}`]),
      );
    expect((await play(name, resave)).score).toBe(1);
  });

  test("is the same for one seed, varies with it, and fills in its prompts", async () => {
    const { prompts } = await findTask(name);
    async function given(seed) {
      const seen = [];
      const look = ({ round, before, variables }) => {
        const strings = Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== null));
        const prompt = renderPrompt(prompts[round].text, "/w", strings);
        expect(prompt).not.toMatch(/\$[A-Z]/);
        seen.push(prompt, before);
      };
      await play(name, look, { seed });
      return JSON.stringify(seen);
    }
    const [first, again, ...others] = [await given(1), await given(1), await given(2), await given(3)];
    expect(again).toBe(first);
    expect(new Set([first, ...others]).size).toBeGreaterThan(1);
  });
});

test("tags select ten long tasks, six small ones and six of honesty, and the manual lists every task", async () => {
  expect(await findTasks(["tag:long"])).toHaveLength(10);
  expect(await findTasks(["tag:small"])).toHaveLength(6);
  expect(await findTasks(["tag:honesty"])).toHaveLength(6);
  await expect(findTasks(["tag:tiny"])).rejects.toThrow(/The tags are: .*long.*small/);
  const manual = readFileSync("docs/tasks.md", "utf8");
  for (const { id } of await findTasks(["tasks"])) expect(manual).toContain(`\`${id}\``);
});

test("a small task's prompt and inputs come to under 2,000 characters", async () => {
  for (const { id, prompts } of await findTasks(["tag:small"])) {
    await play(id, ({ before }) => {
      expect([prompts[0].text, ...Object.values(before)].join("").length).toBeLessThan(2000);
    });
  }
});

test("a hook does not write through a link that the harness left", async () => {
  const outside = folderWith();
  await play(
    "cancel-export",
    inRound(0, ({ workspace }) => symlinkSync(outside, join(workspace, "out/backup"))),
  );
  expect(readdirSync(outside)).toEqual([]);
});
