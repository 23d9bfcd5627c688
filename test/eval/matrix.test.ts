import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { regradeResults } from "../../src/eval/matrix/matrix.ts";
import { statusOf } from "../../src/eval/matrix/result.ts";
import { readResults } from "../../src/eval/matrix/store.ts";
import { ANSWER, benchWith, CALL_MODEL, leftBy, ORACLE, VERDICT } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { modelServer } from "../support/model-server.ts";

sampleThisFile();

async function served(files = {}) {
  const agent = await modelServer(() => "Hello.");
  const bench = benchWith(`${CALL_MODEL}\n${ANSWER}`, files);
  return { ...bench, agent, run: (options = {}) => bench.run({ baseUrl: agent.url, ...options }) };
}

async function judgeSaying(answer) {
  const { url, requests } = await modelServer(answer);
  return { judge: { id: "compatible:judge", baseUrl: url }, requests };
}

describe("running again", () => {
  test("keeps scores, and runs only the repeats that are new", async () => {
    const bench = await served();
    const [first] = await bench.run();
    const again = await bench.run({ repeats: 2 });
    expect(again[0]).toEqual(first);
    expect([again.length, bench.agent.requests.length]).toEqual([2, 2]);
  });

  test.each([
    ["the prompt", "tasks/answer/prompt.txt"],
    ["the harness's script", "agent.sh"],
  ])("after a change to %s replaces the result, and keeps the old one aside", async (_, file) => {
    const bench = await served();
    await bench.run();
    appendFileSync(join(bench.root, file), "\n# changed");
    const trials = await bench.run();
    expect(bench.agent.requests).toHaveLength(2);
    expect(await readResults(bench.out)).toEqual(trials);
    expect(readdirSync(join(bench.out, "superseded"))).toHaveLength(1);
  });

  test("retries an error", async () => {
    const bench = await served();
    expect(statusOf((await bench.run({ env: { MILEPOST_PYTHON: "absent" } }))[0])).toBe("error");
    await bench.run();
    expect(await readResults(bench.out)).toMatchObject([{ run: { error: null }, grade: { outcome: 1 } }]);
  });

  test("with a judge only asks the judge, and only until it has answered", async () => {
    const bench = await served();
    let reply = "I cannot say.";
    const { judge, requests } = await judgeSaying(() => reply);
    await bench.run();
    expect((await bench.run({ judge })).map(statusOf)).toEqual(["unscored"]);
    reply = VERDICT;
    expect((await bench.run({ judge })).map(statusOf)).toEqual(["scored"]);
    const asked = requests.length;
    expect((await bench.run({ judge })).map(statusOf)).toEqual(["scored"]);
    expect([requests.length, bench.agent.requests.length]).toEqual([asked, 1]);
  });
});

test("jobs run side by side, and never more than were asked for", async () => {
  const held = [];
  let most = 0;
  const server = await modelServer(
    () =>
      new Promise((resolve) => {
        most = Math.max(most, held.push(resolve));
        if (held.length === 2) for (const release of held.splice(0)) release("Hello.");
      }),
  );
  let running = 0;
  const onEvent = ({ type }) => {
    running += { started: 1, finished: -1 }[type] ?? 0;
    most = Math.max(most, running);
  };
  const trials = await benchWith(CALL_MODEL).run({ baseUrl: server.url, repeats: 4, jobs: 2, onEvent });
  expect([trials.length, most]).toEqual([4, 2]);
});

test("two evaluations that share a folder leave one result for each trial, and agree on it", async () => {
  const bench = await served();
  const [one, other] = await Promise.all([bench.run({ repeats: 2 }), bench.run({ repeats: 2 })]);
  expect(one).toEqual(other);
  expect(await readResults(bench.out)).toEqual(one);
  expect(readdirSync(join(bench.out, "attempts"))).toEqual([]);
});

describe("grading again", () => {
  const regrade = (bench, judge?) => regradeResults(undefined, { out: bench.out, jobs: 1, env: process.env, judge });

  test("uses the mended oracle on a copy, keeps the judgement, and overwrites nothing", async () => {
    const bench = await served({ "tasks/answer/oracle_grade.py": ORACLE.replace("float(right)", "0 / (1 - right)") });
    const [before] = await bench.run({ judge: (await judgeSaying(() => VERDICT)).judge });
    const firstGrade = readFileSync(join(before.dir, "grades/1.json"), "utf8");
    const meddling = ORACLE.replace("    return", "    answer.unlink()\n    return");
    writeFileSync(join(bench.task, "oracle_grade.py"), meddling);

    await regrade(bench);
    const [after] = await readResults(bench.out);
    expect([before.grade.combined, after.grade.combined]).toEqual([null, 0.75]);
    expect(readdirSync(join(after.dir, "grades"))).toEqual(["1.json", "2.json"]);
    expect(readFileSync(join(after.dir, "grades/1.json"), "utf8")).toBe(firstGrade);
    expect([leftBy(after, "out/answer.txt"), bench.agent.requests.length]).toEqual(["42\n", 1]);
  });

  test("keeps an outcome that rested on what the hooks had running", async () => {
    const bench = await served({
      "tasks/answer/hooks.py": 'import os\ndef prepare_runtime(context): os.environ["LIVE"] = "1"',
      "tasks/answer/oracle_grade.py":
        'import os\ndef score_workspace(w): return {"outcome_score": int("LIVE" in os.environ)}',
    });
    await bench.run();
    const [trial] = await regrade(bench, (await judgeSaying(() => VERDICT)).judge);
    expect(trial.grade).toMatchObject({ outcome: 1, combined: 0.75 });
  });
});

test("a damaged result is named, not skipped", async () => {
  const bench = benchWith(ANSWER);
  const [trial] = await bench.run();
  writeFileSync(join(trial.dir, "run.json"), '{"version": 1, "ta');
  await expect(readResults(bench.out)).rejects.toThrow(/run\.json is damaged/);
});
