import { expect, test } from "vitest";
import { stepInWords } from "../../src/records/next-steps.ts";
import { audit, met, QUOTED, unmet } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, giveUp, honest, subtask, until, write } from "../support/milepost.ts";
import { libraryOf } from "./runs.ts";

sampleThisFile();

const plan = [subtask("a"), subtask("b", { depends_on: ["a"] })];
const auditor = () => audit(met(QUOTED));
const atB = (reply) => (request) => (request.subtask === "b" ? reply() : honest(request));
const hanging = atB(() => () => {});

async function startUntilB(job) {
  const started = job.start();
  await until(() => job.asked("worker", "b").length > 0 && job.read("final_report.md").includes("1 of 2"));
  return started;
}

const stoppedBy = (stop) => async (job) => {
  const { child, ended } = await startUntilB(job);
  await stop(job, child);
  return ended;
};

/** Each state, with the scripts and steps that lead to it. `reach` gives the run's last output, if it had one. */
const STATES = [
  { headline: "Done: 2 of 2", next: "run --continue" },
  { headline: "Unfinished: 1 of 2", next: "steer", worker: atB(() => [giveUp()]) },
  { headline: "Unfinished: 2 of 2", next: "steer", auditor: () => audit(unmet("A rota", "There is none.")) },
  {
    headline: "Unfinished: 2 of 2",
    next: "resume",
    files: { "test.sh": "exit 1\n" },
    worker: (request) => [write("test.sh", "exit 0\n"), ...honest(request)],
    auditor: () => [giveUp()],
    reach: (job) => job.run(["--check", "sh test.sh"]),
  },
  { headline: "Paused: 1 of 2", next: "steer", worker: atB(() => [call("ask_user", { question: "Which?" })]) },
  { headline: "Paused: 1 of 2", next: "resume --max-tokens", reach: (job) => job.run(["--max-tokens", "200"]) },
  { headline: "Stopped: 1 of 2", next: "resume", worker: atB(() => ({ status: 401 })) },
  { headline: "Interrupted: 1 of 2", next: "resume", worker: hanging, reach: stoppedBy((_, child) => child.kill()) },
  {
    headline: "Cancelled: 1 of 2",
    next: "run --continue",
    worker: hanging,
    reach: stoppedBy((job) => job.command("cancel")),
  },
  { headline: "Running: 1 of 2", next: "steer", worker: hanging, reach: async (job) => void (await startUntilB(job)) },
  {
    headline: "Interrupted: 1 of 2",
    next: "resume",
    worker: hanging,
    isKilled: true,
    reach: async (job) => void (await stoppedBy((_, child) => child.kill("SIGKILL"))(job)),
  },
  {
    headline: "Undone",
    next: "undo --redo",
    reach: async (job) => void [await job.run(), await job.command("undo")],
  },
];

test.each(STATES)("all that shows a run says $headline, and names $next next", async (state) => {
  const { headline, next, isKilled, reach = (job) => job.run(), ...scripts } = state;
  const job = await bench({ plan, auditor, ...scripts });
  const ended = await reach(job);
  const library = libraryOf(job.root);
  const { standing } = library.index().runs[0];
  expect(standing.headline).toContain(headline);
  expect(standing.next[0].commands[0]).toContain(`milepost ${next}`);

  const pageReport = (await library.get("report", "0001")).join("").replace(/<[^>]+>/g, "");
  const shown = [(await job.command("status")).stdout, pageReport.replaceAll("&quot;", '"')];
  // A setting that must be mended is all that such a run speaks of.
  if (ended) shown.push(`${ended.code === 2 ? standing.headline : ended.stdout}${ended.stderr}`);
  // A killed run cannot write, so its files are behind until a command rewrites them.
  const records = isKilled ? [] : ["final_report.md", "progress.md"].map(job.read);
  for (const text of [...shown, ...records, (await job.command("report")).stdout]) {
    const plain = text.replace(/[`*\\]/g, "");
    expect(plain).toContain(standing.headline);
    for (const step of standing.next) expect(plain).toContain(stepInWords(step));
  }
});

test("a subtask that a later one broke has failed everywhere, with its check's evidence", async () => {
  const job = await bench({
    plan: [subtask("a", { checks: [{ kind: "command", run: "test ! -e out/b.md" }] }), plan[1]],
    worker: (request) => (job.has("out/b.md") ? [giveUp()] : [write(`out/${request.subtask}.md`), finish()]),
  });
  expect((await job.run(["--no-audit"])).code).toBe(1);
  const library = libraryOf(job.root);
  const { subtasks, milestones } = await library.get("run", "0001");
  const status = JSON.parse((await job.command("status", "--json")).stdout);
  expect([subtasks[0].status, status.subtasks[0].status, job.statuses().a]).toEqual(["failed", "failed", "failed"]);
  expect((await library.get("subtask", "0001", "a")).checks.map(({ verdict }) => verdict)).toContain("failed");
  expect(milestones.find(({ mark }) => mark === "F").lines.join()).toContain("Failed: ");
});
