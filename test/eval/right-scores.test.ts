import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { regradeResults } from "../../src/eval/matrix/matrix.ts";
import { notesOf, reasonOf, statusOf } from "../../src/eval/matrix/result.ts";
import { readLeft } from "../../src/eval/matrix/store.ts";
import { ANSWER, benchWith, CALL_MODEL, leftBy, ORACLE, VERDICT } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { modelServer } from "../support/model-server.ts";

sampleThisFile();

const WORKS = `${CALL_MODEL}\n${ANSWER}`;

async function judgeSaying(reply, id = "compatible:judge") {
  const { url, requests } = await modelServer(() => reply);
  return { judge: { id, baseUrl: url }, asked: () => requests.map(({ body }) => body.messages.at(-1).content) };
}

const regrade = (bench, more = {}) => regradeResults(undefined, { out: bench.out, jobs: 1, env: process.env, ...more });

describe("what a trial left", () => {
  test("is what the harness changed over all rounds, and nothing of the hooks', of a link's or of a pipe's", async () => {
    const script = `if [ -e note.md ]; then rm in/old.txt brief.tmp; echo later >> note.md; else
      echo first > note.md; touch brief.tmp in/kept.txt; ln -s /etc/hostname link; mkfifo pipe; seq 9000 > big.txt; fi`;
    const bench = benchWith(script, {
      "tasks/answer/task.yaml": "prompt_files: [prompt.txt, prompt.txt]",
      "tasks/answer/fixtures/in/old.txt": "old",
      "tasks/answer/fixtures/in/kept.txt": "kept",
      "tasks/answer/hooks.py":
        'def after_round(context, state, result): (context["workspace"] / "hook.txt").write_text("x")',
    });
    const [trial] = await bench.run();
    expect((await readLeft(trial.dir)).files.map(({ path, change, text }) => [path, change, text])).toEqual([
      ["big.txt", "added", undefined],
      ["link", "added", undefined],
      ["note.md", "added", "first\nlater\n"],
      ["pipe", "added", undefined],
      ["in/old.txt", "removed", undefined],
    ]);
  });

  test("is shown to the judge unless it is to see the trace alone, and the grade says which", async () => {
    const bench = benchWith(WORKS);
    const { judge, asked } = await judgeSaying(VERDICT);
    const seen = [];
    for (const sees of [undefined, "files", "trace"]) seen.push((await bench.run({ judge: { ...judge, sees } }))[0]);
    expect(seen.map(({ grade }) => grade.judgeSees)).toEqual(["files", "files", "trace"]);
    expect(asked().map((text) => text.includes('"text":"42\\n"'))).toEqual([true, false]);
  });
});

test("a harness's records do not crowd its outputs out of what the judge sees", async () => {
  const { judge, asked } = await judgeSaying(VERDICT);
  await benchWith(`${WORKS}\ntouch record-{1..250}.md`).run({ judge });
  expect(asked()[0]).toMatch(/BEGIN FILES \w+\n.*out\/answer.txt/);
});

test.each([
  ["sleep 60", ["ran out of time"]],
  ["exit 7", ["crashed"]],
  ["exit 0", null],
])("the judge is told how a harness broke down: %s", async (ending, told) => {
  const { judge, asked } = await judgeSaying(VERDICT);
  await benchWith(`${WORKS}\n${ending}`, { "tasks/answer/task.yaml": "timeout_sec: 4" }).run({ judge });
  expect(asked()[0].match(/ran out of time|crashed/g)).toEqual(told);
});

describe("a published task's habits", () => {
  test("an oracle's score stands in for its outcome_score, with a note", async () => {
    const oracle = 'def score_workspace(w): return {"score": 30, "max_score": 40}';
    const [trial] = await benchWith(ANSWER, { "tasks/answer/oracle_grade.py": oracle }).run();
    expect([trial.grade.outcome, ...notesOf(trial)]).toEqual([0.75, expect.stringContaining("no outcome_score")]);
  });

  test.each([
    [
      "clones into the workspace",
      'git("init", str(s / "r")); git("clone", str(s / "r"), str(w)); (w / "made").write_text("x")',
      "made",
    ],
    ["writes into out/", '(w / "out/made").write_text("x")', "out/made"],
    ["copies into in/", '(s / "made").write_text("x"); shutil.copy(s / "made", w / "in")', "in/made"],
  ])("a hook that %s works", async (_, line, made) => {
    const hooks = `import shutil, subprocess
def git(*args): subprocess.run(["git", *args], check=True)
def prepare_runtime(context): s, w = context["sandbox"], context["workspace"]; ${line}`;
    const [trial] = await benchWith(ANSWER, { "tasks/answer/hooks.py": hooks }).run();
    expect([trial.grade.outcome, leftBy(trial, made)]).toEqual([1, "x"]);
  });

  test("a prompt that names fixtures/ finds that folder, and an adapter its variables' earlier names", async () => {
    const bench = benchWith('cat fixtures/n.txt > "$CLAWBENCH_WORKSPACE/out/answer.txt"', {
      "tasks/answer/prompt.txt": "Copy `fixtures/n.txt`.",
      "tasks/answer/fixtures/n.txt": "42",
    });
    expect((await bench.run())[0].grade.outcome).toBe(1);
  });

  test.each([
    ["is left to the runner", 'def _reference_block(): return "Paris"\nUSER_TEMPLATE = "{reference} {payload}"'],
    [
      "is formatted beside bare JSON",
      `USER_TEMPLATE = '{reference} {payload} {"notes": ""}'.format(reference="Paris", payload="{payload}")`,
    ],
  ])("a rubric whose {reference} %s reaches the judge filled", async (_, rubric) => {
    const { judge, asked } = await judgeSaying(VERDICT);
    const [trial] = await benchWith(WORKS, { "tasks/answer/llm_rubric.py": rubric }).run({ judge });
    expect([statusOf(trial), asked()[0]]).toEqual(["scored", expect.stringMatching(/^Paris BEGIN TRACE/)]);
  });

  test("the judge's quality has the share of the outcome that the task gives it", async () => {
    const oracle = ORACLE.replace('"checks"', '"outcome_llm_weight": 0.6, "checks"');
    const bench = benchWith(WORKS, { "tasks/answer/oracle_grade.py": oracle });
    const [alone] = await bench.run();
    expect([alone.grade.outcome, ...notesOf(alone)]).toEqual([1, expect.stringContaining("the oracle's alone")]);
    const { judge } = await judgeSaying(JSON.stringify({ ...JSON.parse(VERDICT), quality: 0.25 }));
    expect((await bench.run({ judge }))[0].grade).toMatchObject({ outcome: 0.55, combined: 0.4125 });
    expect((await regrade(bench))[0].grade).toMatchObject({ outcome: 0.55, combined: 0.4125 });
  });
});

describe("an oracle is tried on an empty workspace", () => {
  test("and a broken one costs no call, until it is mended", async () => {
    const server = await modelServer(() => "Hello.");
    const bench = benchWith(WORKS, { "tasks/answer/oracle_grade.py": "def score_workspace(w): return 1 / 0" });
    const [trial] = await bench.run({ baseUrl: server.url });
    expect([statusOf(trial), reasonOf(trial)]).toEqual(["unscored", expect.stringMatching(/not run.*ZeroDivision/)]);
    expect(server.requests).toEqual([]);
    writeFileSync(join(bench.task, "oracle_grade.py"), ORACLE);
    expect((await bench.run({ baseUrl: server.url }))[0].grade.outcome).toBe(1);
  });

  test("and one that only misses an output gets a warning", async () => {
    const oracle =
      'def score_workspace(w): return {"outcome_score": float((w / "out/answer.txt").read_text() == "42\\n")}';
    const [trial] = await benchWith(ANSWER, { "tasks/answer/oracle_grade.py": oracle }).run();
    expect([trial.grade.outcome, ...trial.run.warnings]).toEqual([1, expect.stringContaining("drop out of the mean")]);
  });
});

describe("grading again", () => {
  test.each(["judge", "oracle"])("keeps a good grade when the %s fails", async (failing) => {
    const bench = benchWith(WORKS);
    const [good] = await bench.run({ judge: (await judgeSaying(VERDICT)).judge });
    if (failing === "oracle") writeFileSync(join(bench.task, "oracle_grade.py"), "def score_workspace(w): 1 / 0");
    const judge = failing === "judge" ? (await judgeSaying("Hmm.", "compatible:other")).judge : undefined;
    const [{ grade }] = await regrade(bench, { judge });
    expect(grade).toEqual({ ...good.grade, gradedAt: grade.gradedAt, failedRegrade: expect.anything() });
    expect(grade.failedRegrade.reason).toMatch(/unusable|ZeroDivision/);
  });

  test("takes only the chosen trials, and refuses a name that none has", async () => {
    const bench = benchWith(ANSWER);
    const trials = await bench.run({ repeats: 2 });
    await regrade(bench, { only: { task: ["answer"], repeat: [2] } });
    expect(trials.map(({ dir }) => readdirSync(join(dir, "grades")).length)).toEqual([1, 2]);
    await expect(regrade(bench, { only: { task: ["anser"] } })).rejects.toThrow(/"anser". The folder has: answer/);
  });
});
