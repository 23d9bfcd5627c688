import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../src/eval/package.ts";
import { CALL_MODEL } from "./call-model.ts";
import { redisServer } from "./redis-server.ts";

/** A harness that costs next to nothing, so that what is measured is Milepost. It calls the model once. */
const AGENT = `${CALL_MODEL}[[ $reply == *Right* ]] && echo 42 > out/answer.txt\n`;

const FILES = {
  "task/task.yaml": "task_id: answer",
  "task/prompt.txt": "Write the answer to $WORKSPACE/out/answer.txt.",
  "task/oracle_grade.py":
    'def score_workspace(w):\n    return {"outcome_score": float((w / "out/answer.txt").exists()), "checks": []}\n',
  "agent.yaml": JSON.stringify({ command: "bash", args: ["{harness_dir}/agent.sh"] }),
  "agent.sh": AGENT,
};

const REPLY = JSON.stringify({
  choices: [{ message: { role: "assistant", content: "Right." }, finish_reason: "stop" }],
  usage: { prompt_tokens: 10, completion_tokens: 2 },
});

export type Lab = Awaited<ReturnType<typeof openLab>>;

/** A Redis, a one-call task and a model that takes `replyMs` to answer, all on loopback and under `root`. */
export async function openLab(root: string, replyMs: number) {
  for (const [name, text] of Object.entries(FILES)) {
    await mkdir(dirname(join(root, name)), { recursive: true });
    await writeFile(join(root, name), text);
  }
  const redis = await redisServer(root);
  const model = createServer(async (request, response) => {
    request.resume();
    await sleep(replyMs);
    response.writeHead(200, { "content-type": "application/json" }).end(REPLY);
  });
  await once(model.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(model.address() as AddressInfo).port}/v1`;
  const milepost = [process.execPath, packagePath("dist", "milepost.js")];

  function start([program = "", ...args]: string[]) {
    const child = spawn(program, args, { cwd: root, stdio: ["ignore", "ignore", "pipe"] });
    let log = "";
    child.stderr.on("data", (text) => {
      log = (log + text).slice(-2000);
    });
    const ended = once(child, "close").then(([code]) => {
      if (code !== 0) throw new Error(`${args.join(" ")} ended with ${code}:\n${log}`);
    });
    return { child, ended };
  }

  async function startWorker(jobs: number) {
    const worker = start([...milepost, "worker", "--queue", redis.url, "--jobs", String(jobs)]);
    await Promise.race([once(worker.child.stderr, "data"), worker.ended]);
    return worker;
  }

  return {
    /** Times the submitting command, from its start to its report, with the workers already waiting. */
    async evaluate(trials: number, workerCount: number, jobs: number) {
      const out = join(root, `results-${trials}-${workerCount}`);
      const peakFile = `${out}.kb`;
      const workers = await Promise.all(Array.from({ length: workerCount }, () => startWorker(jobs)));
      try {
        const matrix = ["task", "--harness", "agent.yaml", "--model", "compatible:m", "--base-url", baseUrl];
        const command = [...milepost, "eval", "run", ...matrix, "--repeat", String(trials), "--out", out];
        const startedAt = performance.now();
        await start(["time", "-f", "%M", "-o", peakFile, ...command, "--queue", redis.url]).ended;
        const seconds = (performance.now() - startedAt) / 1000;
        const results = (await readdir(join(out, "trials"))).length;
        if (results !== trials) throw new Error(`${trials} trials left ${results} results.`);
        return { seconds, peakMegabytes: (Number(await readFile(peakFile, "utf8")) * 1024) / 1e6 };
      } finally {
        for (const { child } of workers) child.kill("SIGTERM");
        await Promise.all(workers.map(({ ended }) => ended));
      }
    },

    async close() {
      model.close();
      await redis.kill();
    },
  };
}
