import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reasonOf, statusOf } from "../../src/eval/matrix/result.ts";
import { readResults } from "../../src/eval/matrix/store.ts";
import { ANSWER, benchWith, CALL_MODEL, leftBy, ORACLE, processesMarked, VERDICT } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { modelServer } from "../support/model-server.ts";

sampleThisFile();

const CLEANUP = `
def cleanup_runtime(context, state):
    (context["workspace"] / "cleaned").write_text(state.get("NAME", "unprepared"))
`;
const HOOKS = `def prepare_runtime(context): return {"NAME": "Ada"}\n${CLEANUP}`;

describe("a task in the published style", () => {
  const hooks = `
from __future__ import annotations
import http.server, os, threading
from dataclasses import dataclass

@dataclass
class Seen:
    rounds: list[str]

def prepare_runtime(context):
    print("hooks may print {")
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler)
    threading.Thread(target=server.serve_forever).start()
    os.environ["PORT_FOR_ORACLE"] = str(server.server_port)
    secret = (context["task"].task_dir / "ground_truth.json").read_text()
    assert (context["workspace"] / "in" / "data.txt").exists() and context["task"].level == 3
    return {"WORD": secret, "TUNNEL": os.environ["HARNESSBENCH_PUBLIC_URL_TEMPLATE"], "server": server, "seen": Seen([]),
            "LEAK": os.environ.get("OPENAI_API_KEY", "none"), "INHERITED": os.environ["COLOUR"]}

def after_round(context, state, result):
    state["seen"].rounds.append(f"{context['round_index']} {context['prompt_name']} {result.ok} {result.stdout.strip()}")
    return {"WORD": "second"}

def cleanup_runtime(context, state):
    state["server"].shutdown()
    (context["workspace"] / "rounds").write_text(", ".join(state["seen"].rounds))
`;
  const oracle = `
import os, socket
def score_workspace(workspace):
    socket.create_connection(("127.0.0.1", int(os.environ["PORT_FOR_ORACLE"]))).close()
    check = {"id": 1, "label": "检查", "pass": 1, "detail": {"at": workspace, "nan": float("nan"), "set": {1}}}
    return {"outcome_score": 0.5, "quality": 1.0, "outcome_llm_weight": 0.2, "checks": [check], "level": "pass"}
`;
  const rubric = `
import importlib.util
from pathlib import Path
spec = importlib.util.spec_from_file_location("shared", Path(__file__).resolve().parents[2] / "grading" / "default_rubric.py")
shared = importlib.util.module_from_spec(spec)
spec.loader.exec_module(shared)
RUBRIC_SYSTEM = shared.RUBRIC_SYSTEM
USER_TEMPLATE = 'Judge {task_name} as {{"scores": 1}}: {payload}'
`;

  test("runs unchanged: hooks with live state, two rounds, an oracle and a rubric", async () => {
    const server = await modelServer(({ body }) => (body.model === "judge" ? VERDICT : "Hello."));
    const script = `${CALL_MODEL} echo "$(cat "$HARNESSBENCH_PROMPT_FILE") | $WORD" >> prompts
      echo $HARNESSBENCH_SESSION_ID >> sessions; echo said`;
    const bench = benchWith(script, {
      "tasks/answer/task.yaml": '{"task_id": "007-memory", "prompt_files": ["a.txt", "b.txt"], "level": 3}',
      "tasks/answer/a.txt": "$WORD $TUNNEL $LEAK $INHERITED $UNKNOWN",
      "tasks/answer/b.txt": "$WORD",
      "tasks/answer/ground_truth.json": "first",
      "tasks/answer/fixtures/in/data.txt": "data",
      "tasks/answer/hooks.py": hooks,
      "tasks/answer/oracle_grade.py": oracle,
      "tasks/answer/llm_rubric.py": rubric,
      "grading/default_rubric.py": 'RUBRIC_SYSTEM = "You are the shared judge."',
    });
    const judge = { id: "compatible:judge", baseUrl: server.url };
    const [trial] = await bench.run({ baseUrl: server.url, judge, env: { OPENAI_API_KEY: "sk-real", COLOUR: "blue" } });

    expect(reasonOf(trial)).toBeUndefined();
    expect(leftBy(trial, "prompts")).toBe("first {local_url} none blue $UNKNOWN | first\nsecond | second\n");
    expect(new Set(leftBy(trial, "sessions").trim().split("\n")).size).toBe(1);
    expect(leftBy(trial, "rounds")).toBe("0 a.txt True said, 1 b.txt True said");
    expect(trial.grade).toMatchObject({ outcome: 0.6, process: 0.75, security: 1, combined: 0.45 });
    expect(trial.grade.graders.oracle.result).toMatchObject({
      level: "pass",
      checks: [{ id: "1", label: "检查", pass: true, detail: { nan: null, set: [1] } }],
    });
    expect(trial.run).toMatchObject({ task: "007-memory", calls: 2, usage: { input: 200, output: 40 } });
    const asked = server.requests
      .at(-1)
      .body.messages.map(({ content }) => content)
      .join("\n");
    expect(asked).toContain("You are the shared judge.");
    expect(asked).toContain('Judge 007-memory as {"scores": 1}:');
    expect(readFileSync(join(trial.dir, "logs/task.log"), "utf8")).toContain("hooks may print {");
    expect(readdirSync(bench.task)).not.toContain("__pycache__");
    expect(await readResults(bench.out)).toEqual([trial]);
  });
});

test("TypeScript hooks keep state, and graders get the time when the harness ran", async () => {
  const bench = benchWith("echo $NAME > out/name; touch out/now", {
    "tasks/answer/task.yaml": "graders: { timed: timed.ts, plain: oracle_grade.py }",
    "tasks/answer/hooks.ts": `import { writeFileSync } from "node:fs";
      export const prepareRuntime = (): object => ({ NAME: "Ada", kept: new Set(["alive"]) });
      export const cleanupRuntime = ({ workspace }, state) => writeFileSync(workspace + "/cleaned", [...state.kept][0]);`,
    "tasks/answer/timed.ts": `export function scoreWorkspace(workspace: string, { window }) {
      return { outcome_score: 1, checks: [], from: window.start.toISOString(), to: window.end.toISOString() };
    }`,
  });
  const [trial] = await bench.run();
  expect([leftBy(trial, "out/name"), leftBy(trial, "cleaned")]).toEqual(["Ada\n", "alive"]);
  expect(trial.grade).toMatchObject({ grader: "timed", outcome: 1, graders: { plain: { outcome: 0 } } });
  expect(trial.grade.graders.timed.result).toMatchObject({ from: trial.run.startedAt, to: trial.run.endedAt });
});

describe("every trial has a result, and clean-up always runs", () => {
  test("a harness that times out is ended with all it started, and then graded on what it left", async () => {
    const mark = randomUUID();
    const oracle = `${ORACLE}
import glob
def still_running():
    for path in glob.glob("/proc/[0-9]*/cmdline"):
        try:
            if b"${mark}" in open(path, "rb").read(): yield path
        except OSError: pass
graded = score_workspace
def score_workspace(workspace): return {**graded(workspace), "running": list(still_running())}
`;
    const bench = benchWith(`${ANSWER}; trap '' TERM; (setsid bash -c 'sleep 600; : ${mark}' &); sleep 600`, {
      "tasks/answer/task.yaml": "timeout_sec: 5\nprompt_files: [prompt.txt, prompt.txt]",
      "tasks/answer/hooks.py": HOOKS,
      "tasks/answer/oracle_grade.py": oracle,
    });
    const [trial] = await bench.run();
    expect(trial.run.rounds).toMatchObject([{ ended: "timeout", ok: false }]);
    expect(trial.grade.graders.oracle).toMatchObject({ outcome: 1, result: { running: [] } });
    expect(leftBy(trial, "cleaned")).toBe("Ada");
  });

  test.each([
    [[0], 1],
    [[0, 7], 2],
  ])("with ok_exit_codes %j, a harness that exits 7 plays %i of two rounds and is graded", async (codes, rounds) => {
    const bench = benchWith("", {
      "agent.yaml": JSON.stringify({ command: "sh", args: ["-c", `${ANSWER}; exit 7`], ok_exit_codes: codes }),
      "tasks/answer/task.yaml": "prompt_files: [prompt.txt, prompt.txt]",
    });
    const [trial] = await bench.run();
    expect([trial.run.rounds.length, trial.grade.outcome]).toEqual([rounds, 1]);
  });

  test.each([
    ["throws", "raise ValueError('no such column')", /ValueError: no such column/],
    ["exits", "raise SystemExit(3)", /SystemExit: 3/],
    ["crashes its process", "__import__('os')._exit(9)", /exit code 9/],
    ["hangs", "__import__('time').sleep(600)", /did not return within 4 s/],
    ["gives no score", "return {'checks': []}", /outcome_score/],
    ["gives a score above 1", "return {'outcome_score': 85}", /outcome_score/],
  ])("an oracle that %s leaves the trial unscored, not at zero", async (how, body, reason) => {
    const bench = benchWith(ANSWER, {
      "tasks/answer/task.yaml": `module_timeout_sec: ${how === "hangs" ? 4 : 60}`,
      "tasks/answer/hooks.py": HOOKS,
      "tasks/answer/oracle_grade.py": `def score_workspace(workspace):\n  if (workspace / "out/answer.txt").exists(): ${body}\n  return {"outcome_score": 0}`,
    });
    const [trial] = await bench.run();
    expect([statusOf(trial), trial.grade.outcome, trial.grade.combined]).toEqual(["unscored", null, null]);
    expect(reasonOf(trial)).toMatch(reason);
    expect(leftBy(trial, "cleaned")).toBe("Ada");
  });

  test.each([
    ["prepare_runtime(context)", "before the first round"],
    ["after_round(context, state, result)", "after round 1"],
  ])("a %s that throws is an error", async (hook, when) => {
    const bench = benchWith(ANSWER, { "tasks/answer/hooks.py": `def ${hook}: raise OSError("no port")\n${CLEANUP}` });
    const [trial] = await bench.run();
    expect([statusOf(trial), reasonOf(trial)]).toEqual(["error", `hooks.py failed ${when}: OSError: no port`]);
    expect(leftBy(trial, "cleaned")).toBe("unprepared");
  });

  test("a clean-up that throws costs no score, and what the hooks started is ended anyway", async () => {
    const mark = randomUUID();
    const hooks = `import subprocess
def prepare_runtime(context): subprocess.Popen(["sleep", "600"], start_new_session=True)
def cleanup_runtime(context, state): raise KeyError("pid")`;
    const [trial] = await benchWith(ANSWER, { "tasks/answer/hooks.py": hooks }).run({ env: { MARK: mark } });
    expect(trial.grade.outcome).toBe(1);
    expect(trial.run.warnings).toEqual(["hooks.py failed in its clean-up: KeyError: 'pid'"]);
    await expect.poll(() => processesMarked(mark), { timeout: 30_000 }).toEqual([]);
  });
});

describe("a set-up that fails is an error that names the cause, not a zero", () => {
  test.each([
    ["Python", {}, { env: { MILEPOST_PYTHON: "python-absent" } }, /python-absent cannot be started.*Install Python 3/],
    ["a Python module", { "tasks/answer/oracle_grade.py": "import absent_lib" }, {}, /not installed.*'absent_lib'/],
    ["the oracle", { "tasks/answer/task.yaml": "oracle_module: gone.py" }, {}, /gone\.py is missing/],
    [
      "the harness",
      { "agent.yaml": "command: absent-agent\ninstall: get it" },
      {},
      /"absent-agent" was not found.*get it/,
    ],
  ])("%s is missing, and the harness is not run", async (_, files, options, reason) => {
    const [trial] = await benchWith(ANSWER, files).run(options);
    expect([statusOf(trial), trial.grade, trial.run.rounds]).toEqual(["error", undefined, []]);
    expect(reasonOf(trial)).toMatch(reason);
  });

  test("the model's server refuses our key", async () => {
    const server = await modelServer(() => ({ status: 401, body: { error: { message: "Incorrect API key" } } }));
    const [trial] = await benchWith(CALL_MODEL).run({ baseUrl: server.url });
    expect([statusOf(trial), reasonOf(trial)]).toEqual(["error", expect.stringContaining("Incorrect API key")]);
  });
});

test("an interrupted trial cleans up, and leaves no result and no attempt", async () => {
  const stop = new AbortController();
  const server = await modelServer(() => () => stop.abort());
  const hooks = `def cleanup_runtime(context, state): (context["task"].task_dir / "../../cleaned").touch()`;
  const bench = benchWith(CALL_MODEL, { "tasks/answer/hooks.py": hooks });
  await expect(bench.run({ baseUrl: server.url, signal: stop.signal })).rejects.toThrow(/aborted/);
  expect(existsSync(join(bench.root, "cleaned"))).toBe(true);
  expect(readdirSync(bench.out, { recursive: true }).sort()).toEqual(["attempts", "trials"]);
});
