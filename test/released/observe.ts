import { VERDICT } from "../support/evaluation.ts";
import { honest, milepost } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";

/** The same questions are put to the release, once, and to today's build. `command` is the build, by default today's. */

export async function printed(line, cwd, command?) {
  const { code, stdout, stderr } = await milepost([...line.split(" "), "--json"], { cwd, command });
  return stdout ? { code, ...JSON.parse(stdout) } : { code, stderr };
}

/** Resumes with a worker that does as it is asked, and gives the exit code and each request's role, subtask and turn. */
export async function resumed(cwd, command?) {
  const { url, requests } = await modelServer(honest);
  const { code } = await milepost(["resume", "--base-url", url], { cwd, command });
  return { code, asked: requests.map(({ role, subtask, turn }) => `${role} ${subtask} ${turn}`) };
}

export async function verified(cwd, command?) {
  const { code, checks = [] } = await printed("verify", cwd, command);
  return { code, checks: checks.map(({ subtask, passed }) => `${subtask ?? "run"} ${passed ? "passes" : "fails"}`) };
}

/** The server is named by a variable, which keeps its port out of a trial's hash. */
export async function evaluated(cwd, flags, command?) {
  const { url, requests } = await modelServer(({ body }) => (body.model === "judge" ? VERDICT : "42"));
  const line = "eval run tasks --harness agent.yaml -m ollama:m --context 8192 --judge ollama:judge --out results";
  const env = { OLLAMA_HOST: new URL(url).origin };
  const { code, stderr } = await milepost([...line.split(" "), "--no-sandbox", ...flags], { cwd, env, command });
  return { code, stderr, asked: requests.flatMap(({ body }) => (body.messages ? body.model : [])) };
}
