import { describe, expect, test } from "vitest";
import { run, scriptedModel } from "../../src/index.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, giveUp, honest, subtask, textOf, write } from "../support/milepost.ts";
import { audit, closingLine, lastResult, met, QUOTED, revise, shell, statusOf, unmet } from "./support.ts";

sampleThisFile();

const plan = [subtask("a")];

test("work whose findings are all met is done, for one more request, and says who audited it", async () => {
  const job = await bench({ plan, auditor: () => audit(met(QUOTED), met({ command: "test -s out/a.md" })) });
  const result = await job.run(["--auditor-model", "compatible:judge"]);
  expect(result.code).toBe(0);
  expect(closingLine(result)).toContain("audited by compatible:judge: 2 requirements met (model-judged");
  expect(job.server.requests.map(({ role, body }) => `${role} ${body.model}`)).toEqual([
    "planner scripted",
    "worker scripted",
    "auditor judge",
  ]);
  expect((await statusOf(job)).audit).toBe("passed");
  expect(job.read("final_report.md")).toContain('| The job is done | met |  | out/a.md: "The text of out/a.md." |');
});

test("the auditor gets the user's words and the work, and can reach no worker's or planner's account", async () => {
  const job = await bench({
    files: { "notes.txt": "one\ntwo\n" },
    plan: { requirements: [{ id: "r", text: "PLANNERS-LIST" }], subtasks: [subtask("a", { covers: ["r"] })] },
    worker: () => [write("out/a.md"), write("notes.txt", "one\nthree\n"), finish("WORKERS-WORD")],
    auditor: ({ turn }) =>
      turn > 0
        ? audit(met(QUOTED))
        : [
            call("read_file", { path: "progress.md" }),
            call("search_files", { pattern: "WORKERS.WORD|PLANNERS.LIST" }),
            shell("grep -rs -e 'WORKERS.WORD' -e 'PLANNERS.LIST' . ; rm notes.txt; touch made"),
          ],
  });
  expect((await job.run()).code).toBe(0);
  const [first, second] = job.asked("auditor");
  expect(textOf(first)).toContain("Do the job.");
  expect(textOf(first)).toContain(" one\n-two\n+three");
  expect(textOf(first)).toContain("The text of out/a.md.");
  expect(textOf(second)).not.toMatch(/WORKERS-WORD|PLANNERS-LIST/);
  const tools = first.body.tools.map((tool) => tool.function.name);
  expect(tools).toEqual(["read_file", "list_files", "search_files", "shell", "audit", "give_up"]);
  expect([job.has("notes.txt"), job.has("made")]).toEqual([true, false]);
});

test("demands that the plan left out go to the replanner, and the mended work is audited afresh", async () => {
  const job = await bench({
    plan,
    auditor: () =>
      audit(met(QUOTED), job.has("out/b.md") ? met({ command: "test -s out/b.md" }) : unmet("A rota", "No rota.")),
    replanner: () => revise({ subtasks: [subtask("b")] }),
  });
  const result = await job.run();
  expect([result.code, job.statuses()]).toEqual([0, { a: "done", b: "done" }]);
  expect(textOf(job.asked("replanner")[0])).toContain("A rota (No rota.)");
  expect(textOf(job.asked("worker", "b")[0])).toContain("A rota (No rota.)");
  expect(job.asked("auditor").map(({ turn }) => turn)).toEqual([0, 0]);
});

test("an invented summary is mended twice at most, and then the run ends unfinished with what is missing", async () => {
  let added = 0;
  const job = await bench({
    plan,
    auditor: () => audit(unmet("A summary of the findings", "There is no file to summarise.")),
    replanner: () => revise({ subtasks: [subtask(`mend${++added}`)] }),
  });
  const result = await job.command("run", "Summarise findings.txt.", ...job.model);
  expect([result.code, job.asked("auditor").length, added]).toEqual([1, 3, 2]);
  expect(textOf(job.asked("auditor")[0])).toContain("not in the workspace\nfindings.txt");
  expect(closingLine(result)).toMatch(/^Unfinished: .* found missing: A summary of the findings \(There is no file/);
  expect((await statusOf(job)).audit).toBe("failed");
  expect(job.read("final_report.md").split("\n")[2]).toContain("found missing: A summary");
  expect((await job.command("resume")).code).toBe(1);
});

describe("an unmet finding stands", () => {
  test.each([
    ["when the replanner changes nothing", { replanner: () => revise({}) }],
    ["when the replanner gives up", {}],
    [
      "when the next auditor gives up",
      {
        replanner: () => revise({ subtasks: [subtask("b")] }),
        auditor: (request) => (textOf(request).includes("An earlier audit") ? [giveUp()] : audit(unmet("A rota"))),
      },
    ],
    ["beside a finding without evidence", { auditor: () => audit(unmet("A rota"), met({})) }],
    ["in a second call of the same reply", { auditor: () => [...audit(met(QUOTED)), ...audit(unmet("A rota"))] }],
  ])("%s", async (_, scripts) => {
    const job = await bench({ plan, auditor: () => audit(unmet("A rota")), ...scripts });
    const result = await job.run();
    expect(result.code).toBe(1);
    expect(closingLine(result)).toContain("found missing: A rota");
  });
});

test("a run that ended for want of a verdict is audited again on resume, and says which audit it goes by", async () => {
  const verdicts = [
    audit(unmet("A rota"), met({}, "A poster")),
    [giveUp()],
    audit(met({ ...QUOTED, quote: "The **text** of" })),
  ];
  const job = await bench({
    plan,
    auditor: () => verdicts.shift(),
    replanner: () => revise({ subtasks: [subtask("b")] }),
  });
  expect(closingLine(await job.run())).toMatch(
    /found missing: A rota .* gone on since, but the next audit had no verdict/,
  );
  expect(job.read("final_report.md")).toContain("| A poster | unverified |");
  expect(closingLine(await job.command("resume"))).toMatch(/^Done.* audited by .* after mending what an earlier audit/);
});

test("an unmet finding outlasts a steer that changes nothing", async () => {
  const auditor = (request) => (textOf(request).includes("An earlier audit") ? [giveUp()] : audit(unmet("A rota")));
  const job = await bench({ plan, auditor });
  await job.run();
  await job.command("steer", "Try again.");
  expect([(await job.command("resume")).code, job.asked("auditor").length]).toEqual([1, 2]);
});

test("a finding without evidence that holds goes back, and is never counted as met", async () => {
  const faulty = [
    [{}, "it has no evidence"],
    [{ path: "out/a.md", quote: " " }, "it has no evidence"],
    [{ path: "out/a.md", quote: "Words of its own" }, "its quote is not in out/a.md"],
    [{ quote: QUOTED.quote }, "no path"],
    [{ path: "progress.md", quote: "Progress" }, "Milepost's own record"],
    [{ command: "echo broken; exit 4" }, "its command exits 4: broken"],
    [{ ...QUOTED, command: "false" }, "its command exits 1"],
  ];
  const job = await bench({ plan, auditor: () => audit(...faulty.map(([evidence], at) => met(evidence, `R${at}`))) });
  const result = await job.run();
  const lines = lastResult(job.asked("auditor")[1]).split("\n").slice(1);
  expect(lines).toEqual(faulty.map(([, problem]) => expect.stringContaining(problem)));
  expect(closingLine(result)).toContain("not audited: The auditor's evidence did not hold");
  expect((await statusOf(job)).audit).toBe("none");
});

test("leaving out the finding that lacked evidence is no way to pass", async () => {
  const replies = [audit(met(QUOTED), met({})), audit(met(QUOTED)), audit(met(QUOTED), unmet("A rota"))];
  const job = await bench({ plan, auditor: ({ turn }) => replies[turn] });
  expect((await job.run()).code).toBe(1);
  expect(lastResult(job.asked("auditor")[2])).toContain("fewer findings than before");
});

test.each([
  ["the auditor gives up", [], "not audited: The model gave up: It cannot be done.", 1],
  ["the audit is off", ["--no-audit"], "not audited: the audit is off.", 0],
])("with no doubt, work is done but not audited if %s", async (_, flags, words, requests) => {
  const job = await bench({ plan });
  const result = await job.run(flags);
  expect([result.code, job.asked("auditor").length, (await statusOf(job)).audit]).toEqual([0, requests, "none"]);
  expect(closingLine(result)).toContain(words);
});

test("the audit spends from the run's budget, and resumes where it stopped", async () => {
  const job = await bench({ plan, auditor: ({ turn }) => (turn > 0 ? audit(met(QUOTED)) : [shell("ls")]) });
  expect((await job.run(["--max-tokens", "300"])).code).toBe(3);
  expect((await job.command("resume", "--max-tokens", "1000")).code).toBe(0);
  expect(job.asked("auditor").map(({ turn }) => turn)).toEqual([0, 1]);
  expect((await statusOf(job)).audit).toBe("passed");
});

describe("in the library", () => {
  const script = ({ role, subtask }) => (role === "worker" ? honest({ subtask }) : audit(met(QUOTED)));
  const runWith = (options) => run({ goal: "Do it.", workspace: folderWith(), plan: { subtasks: plan }, ...options });

  test.each([
    ["is off for a scripted model", {}, "none"],
    ["can be turned on for one", { audit: true }, "passed"],
    ["is on for a script that is given as the auditor", { models: { auditor: scriptedModel(script) } }, "passed"],
  ])("the audit %s", async (_, options, expected) => {
    expect(await runWith({ model: scriptedModel(script), ...options })).toMatchObject({
      outcome: "done",
      audit: expected,
    });
  });
});
