import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resume } from "../../src/index.ts";
import { form, smallModel } from "../guidance/support.ts";
import { sampled } from "../support/exhaustive.ts";
import { milepost } from "../support/milepost.ts";
import { names, unpack } from "./fixtures.ts";
import { evaluated, printed, resumed, verified } from "./observe.ts";

const JOURNAL = ".milepost/runs/0001/journal.jsonl";

test.each(
  sampled(
    names.filter((name) => name !== "evaluation"),
    4,
  ),
)("%s: today's build says what the release did", async (name) => {
  const { root, files, said, read } = unpack(name);
  expect(await printed("status", root)).toMatchObject(said.status);
  // A run on a model that was given in code is resumed below, through the library.
  if (!said.resume) return;
  await milepost(["trust"], { cwd: root });
  expect(await resumed(root)).toEqual(said.resume);
  expect(await verified(root)).toEqual(said.verify);
  expect(read(JOURNAL).slice(0, files[JOURNAL].length)).toBe(files[JOURNAL]);
});

test("a journal of the release asks for trust once", async () => {
  const { root, said } = unpack("paused");
  expect(await resumed(root)).toEqual({ code: 2, asked: [] });
  expect((await milepost(["trust"], { cwd: root })).stdout).toContain("--no-sandbox");
  expect(await resumed(root)).toEqual(said.resume);
});

test("undo takes back what the release's tools and commands did in a repository", async () => {
  const { root, read } = unpack("in-git");
  expect(await milepost(["undo"], { cwd: root })).toMatchObject({ code: 0 });
  expect([read("notes.txt"), read("old.log")]).toEqual(["Mine.\n", "Ignored.\n"]);
  expect(["new.txt", "out/a.md"].filter((path) => existsSync(join(root, path)))).toEqual([]);
});

describe("a guided run that the release paused", () => {
  async function guidedOn(name, says) {
    const fixture = unpack(name);
    const { model } = smallModel({ form: form("Part | from: - | to: -"), ...says }, fixture.root);
    return {
      ...fixture,
      ...(await resume({ workspace: fixture.root, trust: true, model, env: { PATH: process.env.PATH } })),
    };
  }

  test("while planning goes on", async () => {
    expect((await guidedOn("guided-planning", {})).outcome).toBe("done");
  });

  test("while writing keeps its work, and does the rest under its checks", async () => {
    const run = await guidedOn("guided-writing", {
      budget: " Hire of a large tent for the day: $200\n- A band for the whole evening: $150",
      text: ["Rain", "Wind", "Crowds"].map((risk) => `- ${risk} could spoil the day, so plan for it.`).join("\n"),
    });
    expect(run.outcome).toBe("done");
    expect(run.read("out/arrangements.md")).toBe(run.files["out/arrangements.md"]);
    expect(run.read("out/budget.md")).toContain("**$350**");
  });

  test("in a repair goes on", async () => {
    const rewrite = "export function half(n) {\n  return n / 2;\n}\n```";
    const run = await guidedOn("guided-repairing", { kind: "debugging", rewrite });
    expect(run.outcome).toBe("done");
    expect(run.read("half.mjs")).toContain("n / 2");
  });
});

test("the release's evaluation gives the same report, is graded again, and resumes with its trial kept", async () => {
  const { root, said } = unpack("evaluation");
  const [trial] = said.report.trials;
  expect(await printed("eval report results", root)).toMatchObject(said.report);

  expect(await milepost(["eval", "grade", "results"], { cwd: root })).toMatchObject({ code: 0 });
  expect(readdirSync(join(root, trial.dir, "grades"))).toEqual(["1.json", "2.json"]);

  expect(await evaluated(root, ["--repeat", "2"])).toMatchObject({ code: 0, asked: ["m", "judge"] });
  const { trials } = await printed("eval report results", root);
  expect(trials).toMatchObject([trial, { repeat: 2, combined: trial.combined }]);
});
