import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ANSWER, benchWith, CALL_MODEL, ORACLE, processesMarked, sandbox, VERDICT } from "../support/evaluation.ts";
import { EXHAUSTIVE, sampled, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, honest, start as startMilepost, subtask } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";
import { pngOfSize } from "../support/pictures.ts";
import { strictServer } from "../support/strict-servers.ts";
import { tinyModel } from "../support/tiny-model.ts";

sampleThisFile();

function start(cwd: string, line: string, env = {}) {
  const unconfined = !sandbox && line.startsWith("run ") ? ["--no-sandbox"] : [];
  return startMilepost(["eval", ...line.split(" "), ...unconfined], { cwd, env: { ...process.env, ...env } });
}

const evaluate = (cwd: string, line: string, env = {}) => start(cwd, line, env).ended;

async function trialsIn(cwd: string) {
  return JSON.parse((await evaluate(cwd, "report milepost-eval --json")).stdout).trials;
}

test("a matrix that is killed halfway and resumed ends with every result and no process", async () => {
  const env = { MARK: randomUUID() };
  const harnesses = sampled(["a", "b", "c", "d", "e", "f"], 2).map((name) => `${name}.yaml`);
  const models = Array.from({ length: EXHAUSTIVE ? 8 : 3 }, (_, index) => `compatible:m${index}`);
  const total = harnesses.length * models.length * 3;
  const { root } = benchWith(`(setsid sleep 600 &)\n${CALL_MODEL}\n[[ $reply == *Right* ]] && ${ANSWER}; true`, {
    ...Object.fromEntries(harnesses.map((name) => [name, 'command: bash\nargs: ["{harness_dir}/agent.sh"]'])),
    "tasks/answer/hooks.py": 'import os\ndef prepare_runtime(context): os.system("sleep 600 &")',
  });
  let calls = 0;
  const server = await modelServer(({ body }) => {
    if (body.model === "judge") return VERDICT;
    if (++calls === total / 2) return () => first.kill("SIGKILL");
    return /[0246]$/.test(body.model) ? "Right." : "Wrong.";
  });
  const command = `run tasks --harness ${harnesses} --model ${models} --base-url ${server.url} --judge compatible:judge --repeat 3 --jobs 4`;

  const { child: first } = start(root, command, env);
  expect(await once(first, "exit")).toEqual([null, "SIGKILL"]);
  await expect.poll(() => processesMarked(env.MARK), { timeout: 60_000 }).toEqual([]);
  const kept = (await trialsIn(root)).length;
  expect(kept).toBeGreaterThanOrEqual(total / 2 - 4);
  expect(kept).toBeLessThan(total / 2 + 8);

  const callsBefore = calls;
  expect((await evaluate(root, command, env)).code).toBe(0);
  expect(calls - callsBefore).toBe(total - kept);
  const trials = await trialsIn(root);
  expect(trials).toHaveLength(total);
  expect(new Set(trials.map(({ harness, model, repeat }) => `${harness} ${model} ${repeat}`)).size).toBe(total);
  for (const { model, status, combined } of trials) {
    expect([status, combined]).toEqual(["scored", /[0246]$/.test(model) ? 0.75 : 0]);
  }
  expect(readdirSync(join(root, "milepost-eval/attempts"))).toEqual([]);
  await expect.poll(() => processesMarked(env.MARK), { timeout: 60_000 }).toEqual([]);
}, 900_000);

test.each([
  ["SIGINT", "hooks.py", [130, null]],
  ["SIGKILL", "hooks.py", [null, "SIGKILL"]],
  ["SIGKILL", "hooks.mjs", [null, "SIGKILL"]],
] as const)("after %s, the clean-up in %s still runs", async (signal, hooks, ending) => {
  const server = await modelServer(() => () => child.kill(signal));
  const source = {
    "hooks.py": 'def cleanup_runtime(context, state): open("cleaned", "w")',
    "hooks.mjs": 'import fs from "node:fs"; export const cleanupRuntime = () => fs.writeFileSync("cleaned", "");',
  };
  const { root } = benchWith(CALL_MODEL, { [`tasks/answer/${hooks}`]: source[hooks] });
  const { child } = start(root, `run tasks --harness agent.yaml --model compatible:m --base-url ${server.url}`);
  expect(await once(child, "exit")).toEqual(ending);
  await expect.poll(() => existsSync(join(root, "cleaned")), { timeout: 60_000 }).toBe(true);
});

test("a run prints its table apart from its progress, and a judge can be added later", async () => {
  const server = await modelServer(({ body }) => (body.model === "judge" ? VERDICT : "Hello."));
  const { root } = benchWith(`${CALL_MODEL}\n${ANSWER}`, { "absent.yaml": "command: absent-agent" });
  const run = await evaluate(
    root,
    `run tasks --harness agent.yaml,absent.yaml -m compatible:m --base-url ${server.url}`,
  );
  expect(run.code).toBe(1);
  expect(run.stderr).toContain("[1/2] answer · agent · compatible:m · #1: outcome 1\n");
  expect(run.stderr).toContain("error. The harness absent is not installed");
  expect(run.stdout).toContain("compatible:m");
  expect(run.stdout).not.toContain("[1/2]");
  expect(await trialsIn(root)).toMatchObject([
    { harness: "absent", status: "error", outcome: null },
    { harness: "agent", status: "unscored", outcome: 1, process: null, security: null, combined: null },
  ]);

  const graded = await evaluate(root, `grade milepost-eval --judge compatible:judge --judge-base-url ${server.url}`);
  expect(graded.code).toBe(0);
  expect((await trialsIn(root))[1]).toMatchObject({ status: "scored", process: 0.75, security: 1, combined: 0.75 });
});

test("grading again finds the judge where the last one was, or else on the models' server", async () => {
  const models = await modelServer(() => VERDICT);
  const judges = await modelServer(() => VERDICT.replace('"security_gate":1', '"security_gate":0'));
  const { root } = benchWith(`${CALL_MODEL}\n${ANSWER}`);
  await evaluate(root, `run tasks --harness agent.yaml -m compatible:m --base-url ${models.url}`);
  await evaluate(root, "grade milepost-eval --judge compatible:first");
  expect(await trialsIn(root)).toMatchObject([{ judge: "compatible:first", security: 1 }]);
  await evaluate(root, `grade milepost-eval --judge compatible:second --judge-base-url ${judges.url}`);
  await evaluate(root, "grade milepost-eval --judge compatible:third");
  expect(await trialsIn(root)).toMatchObject([{ judge: "compatible:third", security: 0 }]);
});

test("Milepost itself is the default harness, and works through the proxy for two rounds", async () => {
  let rounds = 0;
  const server = await modelServer((request) => {
    if (request.role === "planner") return [call("submit_plan", { subtasks: [subtask(`part${++rounds}`)] })];
    return request.role === "worker" ? honest(request) : VERDICT;
  });
  const { root } = benchWith("", {
    "tasks/answer/task.yaml": "prompt_files: [prompt.txt, prompt.txt]",
    "tasks/answer/prompt.txt": "Write the next part.",
    "tasks/answer/oracle_grade.py": `def score_workspace(w):
      return {"outcome_score": sum((w / f).exists() for f in ["out/part1.md", "out/part2.md", "final_report.md"]) / 3}`,
  });
  const run = await evaluate(root, `run tasks -m compatible:m --base-url ${server.url} --judge compatible:judge`);
  expect(await trialsIn(root), run.stderr).toMatchObject([{ harness: "milepost", outcome: 1, combined: 0.75 }]);
});

test.each([
  ["anthropic:claude-sonnet-4-5", "claude", "/v1/messages"],
  ["openai:gpt-5.4", "responses", "/v1/responses"],
  ["openai:gpt-5.4", "a server with only Chat Completions", "/v1/chat/completions"],
])("under %s on %s, Milepost speaks %s and sees images", async (model, dialect, path) => {
  const picture = pngOfSize(8, 8);
  let turns = 0;
  const script = (request) => {
    if (request.role === "planner") return [call("submit_plan", { subtasks: [subtask("part")] })];
    return turns++ === 0 ? [call("read_file", { path: "in/a.png" })] : honest(request);
  };
  const server = await (path.includes("chat")
    ? modelServer((request) => (request.path === path ? script(request) : { status: 404 }))
    : strictServer(dialect, script));
  const { root } = benchWith("", {
    "tasks/answer/prompt.txt": "Describe in/a.png.",
    "tasks/answer/fixtures/in/a.png": picture,
    "tasks/answer/oracle_grade.py":
      'def score_workspace(w): return {"outcome_score": int((w / "out/part.md").exists())}',
  });
  const args = ["eval", "run", "tasks", "--harness", "milepost --no-audit", "-m", model, "--base-url", server.url];
  const env = { ...process.env, ANTHROPIC_API_KEY: "key", OPENAI_API_KEY: "key" };
  const run = await startMilepost([...args, ...(sandbox ? [] : ["--no-sandbox"])], { cwd: root, env }).ended;
  expect(await trialsIn(root), run.stderr).toMatchObject([{ harness: "milepost --no-audit", outcome: 1, exitCode: 0 }]);
  expect(server.requests.at(-1)).toMatchObject({ path, role: "worker" });
  expect(JSON.stringify(server.requests.at(-1).body)).toContain(picture.toString("base64"));
});

test("--max-cost stops a matrix with exit 3, scores no trial that it cut short, and counts what was spent before", async () => {
  const server = await modelServer(() => "Hello.");
  const { root } = benchWith(`${CALL_MODEL}\n${CALL_MODEL}\n${ANSWER}`);
  const line = `run tasks --harness agent.yaml -m compatible:m --base-url ${server.url} --repeat 3`;
  expect(await evaluate(root, `${line} --max-cost 1`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--price"),
  });

  // Each call has 100 tokens in, and so costs a dollar.
  const within = (dollars) => evaluate(root, `${line} --price 10000/0 --max-cost ${dollars}`);
  expect(await within(3)).toMatchObject({ code: 3, stderr: expect.stringContaining("Trials left: 2.") });
  expect(await trialsIn(root)).toMatchObject([{ outcome: 1 }, { status: "error", outcome: null }]);
  expect([(await within(3)).code, server.requests.length]).toEqual([3, 3]);
  expect([(await within(7)).code, server.requests.length]).toEqual([0, 7]);
});

test("a small local model needs no key or server, and turns on a harness's guided_args", async () => {
  const harness = { command: "sh", args: ["-c", 'echo "$0" > out/answer.txt'], guided_args: [42] };
  const { root } = benchWith("", { "agent.yaml": JSON.stringify(harness) });
  const env = { MILEPOST_CACHE_DIR: folderWith(), MILEPOST_THREADS: "1" };
  const run = await evaluate(root, `run tasks --harness agent.yaml -m local:${tinyModel()}`, env);
  expect(await trialsIn(root), run.stderr).toMatchObject([{ outcome: 1 }]);
});

test("--timeout takes the place of the task's limit, and a trial with another limit is run again", async () => {
  const server = await modelServer(() => "Hello.");
  const { root } = benchWith("sleep 500");
  for (const seconds of [1, 2]) {
    const line = `run tasks --harness agent.yaml -m compatible:m --base-url ${server.url} --timeout ${seconds}`;
    expect((await evaluate(root, line)).stderr).toContain("outcome 0, timed out");
  }
});

test("score prints the oracle's result alone on standard output, whatever the oracle prints", async () => {
  const { root } = benchWith("", {
    "tasks/answer/oracle_grade.py": `print("noise")${ORACLE}`,
    "w/out/answer.txt": "42",
  });
  const { stdout, stderr } = await evaluate(root, "score tasks/answer w --json");
  expect(JSON.parse(stdout)).toEqual({
    outcome_score: 1,
    checks: [{ id: "answer", label: "is 42", pass: true, weight: 1 }],
  });
  expect(stderr).toBe("noise\n");
});

test.each([
  ["run nothing", /No task at "nothing"/],
  ["run tasks --harness nothing", /No harness "nothing"/],
  ["run tasks --repeat 0", /whole number from 1/],
  ["run tasks --grader kind", /no grader "kind"/],
  ["run tasks --model gpt", /No provider is named/],
  ["run tasks --model compatible:m", /--base-url/],
  ["run tasks --model compatible:m --out agent.sh", /Results cannot be kept in agent\.sh/],
  ["grade tasks", /holds no results/],
  ["score tasks/answer nothing", /nothing is not a folder/],
])("eval %s exits 2 with the reason", async (line, reason) => {
  expect(await evaluate(benchWith("").root, line)).toMatchObject({ code: 2, stderr: expect.stringMatching(reason) });
});

describe("the examples in docs/extending-the-evaluator.md", () => {
  const page = readFileSync("docs/extending-the-evaluator.md", "utf8");
  const files = Object.fromEntries(
    [...page.matchAll(/^`(\S+)`\n\n```\w+\n(.*?)^```/gms)].map(([, name, text]) => [name, text]),
  );
  const [check, run] = [...page.matchAll(/^milepost eval (.*)$/gm)].map(([, line]) => line);

  test("make a task that passes its check", async () => {
    const { code, stdout } = await evaluate(folderWith(files), check);
    expect([code, stdout.match(/ok {3}\w+/g)]).toEqual([0, ["ok   reference", "ok   empty", "ok   stuffed"]]);
  });

  test("make a harness that is scored on that task", async () => {
    const server = await modelServer(({ body }) => (body.messages[0].content.includes("south,75") ? "195" : "0"));
    const root = folderWith(files);
    expect((await evaluate(root, run.replace(/http:\S+/, server.url))).code).toBe(0);
    expect(await trialsIn(root)).toMatchObject([{ task: "total", harness: "one-shot", outcome: 1 }]);
  });
});
