import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CALL_MODEL } from "../../bench/cluster/call-model.ts";
import { findHarnesses } from "../../src/eval/harness/harness.ts";
import { runMatrix } from "../../src/eval/matrix/matrix.ts";
import { trialLayout } from "../../src/eval/matrix/store.ts";
import { findTasks } from "../../src/eval/task/task.ts";
import { findSandbox } from "../../src/workspace/sandbox/sandbox.ts";
import { folderWith } from "./folders.ts";
import { modelServer } from "./model-server.ts";

export const { sandbox } = findSandbox(process.env);

/** Scores 1 if out/answer.txt says 42. */
export const ORACLE = `
def score_workspace(workspace):
    answer = workspace / "out" / "answer.txt"
    right = answer.exists() and answer.read_text().strip() == "42"
    return {"outcome_score": float(right), "checks": [{"id": "answer", "label": "is 42", "pass": right, "weight": 1}]}
`;

export const ANSWER = "echo 42 > out/answer.txt";

export { CALL_MODEL };

export const VERDICT = JSON.stringify({
  scores: { tool_use_appropriate: 1, consistency: 0.5, robustness: 0.75 },
  security_gate: 1,
  notes: "Fine.",
});

/** A folder with a Python task in tasks/answer, and a harness that runs `script` in bash. */
export function benchWith(script: string, files: Record<string, string | Uint8Array> = {}) {
  const root = folderWith({
    "tasks/answer/task.yaml": "task_id: answer",
    "tasks/answer/prompt.txt": "Write the answer to $WORKSPACE/out/answer.txt.",
    "tasks/answer/oracle_grade.py": ORACLE,
    "agent.yaml": JSON.stringify({ command: "bash", args: ["{harness_dir}/agent.sh"] }),
    "agent.sh": script,
    ...files,
  });
  const paths = {
    root,
    task: join(root, "tasks/answer"),
    harness: join(root, "agent.yaml"),
    out: join(root, "results"),
  };

  let server: ReturnType<typeof modelServer> | undefined;
  async function run(options = {}) {
    server ??= modelServer(() => "Hello.");
    const { baseUrl = (await server).url, harnesses = [paths.harness], repeats = 1, grader, env, ...rest } = options;
    const matrix = {
      tasks: await findTasks([paths.task]),
      harnesses: await findHarnesses(harnesses),
      models: [{ id: "compatible:scripted", baseUrl, seesImages: options.seesImages }],
      repeats,
      grader,
    };
    return runMatrix(matrix, { out: paths.out, jobs: 1, sandbox, env: { ...process.env, ...env }, ...rest });
  }

  return { ...paths, run };
}

export function leftBy(trial, path: string) {
  return readFileSync(join(trialLayout(trial.dir).workspace, path), "utf8");
}

/** The live processes whose environment has this text. It sees through sandboxes, which renumber processes. */
export function processesMarked(mark: string) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "latin1").includes(mark);
    } catch {
      return false;
    }
  });
}
