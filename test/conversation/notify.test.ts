import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, gate, honest, subtask, until } from "../support/milepost.ts";

sampleThisFile();

const noticesIn = (job) => job.read("notices").trim().split("\n").map(JSON.parse);
const NOTIFY = ["--notify", "cat >> notices"];

test("a question is announced while others work, then the pause, and after a resume the end", async () => {
  const slow = gate();
  const worker = (request) => {
    if (request.subtask === "b") return slow.opened.then(() => honest(request));
    return request.turn === 0 ? [call("ask_user", { question: "Which $(city)?" })] : honest(request);
  };
  const job = await bench({ plan: [subtask("a"), subtask("b")], worker });
  const { ended } = job.start(NOTIFY);
  await until(() => job.has("notices") && job.read("notices").endsWith("\n"));
  slow.open();
  await ended;
  await job.command("steer", "Lyon");
  await job.command("resume");
  const [questions, report] = [[{ subtask: "a", question: "Which $(city)?" }], join(job.root, "final_report.md")];
  expect(noticesIn(job)).toMatchObject([
    { outcome: "waiting", questions, report },
    { outcome: "paused", questions, report },
    { outcome: "done", reason: "Every check passed.", questions: [], report },
  ]);
});

test("a run that cannot start is announced, and a command that fails changes no outcome", async () => {
  const job = await bench({ plan: [subtask("a")] });
  expect((await job.run([...NOTIFY, "--allow-read", "nowhere"])).code).toBe(2);
  expect(noticesIn(job)).toMatchObject([
    { outcome: "misconfigured", reason: expect.stringContaining("nowhere"), report: null },
  ]);
  expect(await job.run(["--notify", "exit 7"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("exited with 7"),
  });
});

test("a workspace's settings file cannot name the command", async () => {
  const job = await bench({ plan: [subtask("a")], files: { "milepost.yaml": "notify: cat >> notices\n" } });
  expect([(await job.run()).stderr.includes("Ignored in"), job.has("notices")]).toEqual([true, false]);
});

const MANUAL = readFileSync(new URL("../../docs/long-runs.md", import.meta.url), "utf8");
const recipe = (language) => new RegExp(`\`\`\`${language}\n(.*?)\n\`\`\``, "s").exec(MANUAL)[1];

/** A home with `milepost` and stand-ins for `mail` and `make`, and the variables that a recipe's user sets. */
async function homeFor(job) {
  const command = new URL("../../dist/milepost.js", import.meta.url).pathname;
  const programs = {
    "bin/milepost": `#!/bin/sh\nexec "${process.execPath}" "${command}" "$@"\n`,
    "bin/mail": '#!/bin/sh\ncat > "$HOME/mailed"\n',
    "bin/make": "#!/bin/sh\ntest -f out/a.md\n",
  };
  const model = `MILEPOST_MODEL=compatible:scripted MILEPOST_BASE_URL=${job.server.url} MILEPOST_SANDBOX=false`;
  const home = folderWith({
    ...programs,
    "weekly/goal.md": "Do the job.",
    ".milepost-env": `export PATH="$HOME/bin:$PATH" ${model}\n`,
  });
  for (const path of Object.keys(programs)) chmodSync(join(home, path), 0o755);
  const sh = (line, env = {}) =>
    promisify(execFile)("/bin/sh", ["-c", line], { cwd: home, env: { HOME: home, PATH: "/usr/bin:/bin", ...env } });
  return { home, sh, read: (path) => readFileSync(join(home, path), "utf8") };
}

test("the manual's cron line mails the result, week after week", async () => {
  const job = await bench({ plan: [subtask("a")] });
  const { sh, read } = await homeFor(job);
  const line = recipe("crontab").replace(/^(\S+ ){5}/, "");
  expect(line).not.toContain("%");
  for (const _week of [1, 2]) await sh(line);
  expect(JSON.parse(read("mailed"))).toMatchObject({ outcome: "done", headline: "Done: 1 of 1 subtask checked" });
  expect(JSON.stringify(job.asked("planner")[1].body)).toContain("Round 1");
});

test("the manual's CI steps leave the result and the report", async () => {
  const { home, sh, read } = await homeFor(await bench({ plan: [subtask("a")] }));
  const env = { RUNNER_TEMP: home, GITHUB_STEP_SUMMARY: join(home, "summary.md") };
  for (const { run } of parse(recipe("yaml"))) await sh(`. ./.milepost-env && cd weekly && ${run}`, env);
  expect(JSON.parse(read("result.json")).outcome).toBe("done");
  expect(read("summary.md")).toContain("**Done: 1 of 1");
});
