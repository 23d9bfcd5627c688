import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { estimateRequestTokens } from "../../src/model/usage.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, honest, milepost, subtask, textOf, write } from "../support/milepost.ts";

sampleThisFile();

const BUDGET = "| Item | Cost |\n|---|---|\n| Van | 300 |\n| Boxes | 50 |\n| Total | 350 |\n";

describe("a run", () => {
  test("goes from a goal to checked subtasks, a progress record and a report", async () => {
    let atFirstRequest;
    const run = await bench({
      plan: {
        requirements: [{ id: "r1", text: "A cost estimate" }],
        subtasks: [
          subtask("costs", {
            depends_on: ["survey"],
            covers: ["r1"],
            checks: [{ kind: "table_total", path: "out/costs.md" }],
          }),
          subtask("survey"),
        ],
        report: [{ title: "Costs", from: "./out/costs.md" }],
      },
      worker(request) {
        atFirstRequest ??= run.statuses();
        return request.subtask === "costs"
          ? [write("out/costs.md", `# Costs\n\n${BUDGET}`), finish()]
          : honest(request);
      },
    });

    const { code, stdout, stderr } = await run.run();

    expect(code, stderr).toBe(0);
    expect(atFirstRequest).toEqual({ costs: "pending", survey: "running" });
    expect(run.statuses()).toEqual({ costs: "done", survey: "done" });
    expect(run.read("progress.md")).toMatch(
      /Part survey \(survey\) \| done \| 20\S+Z \| 20\S+Z \| pending → running → done \| Wrote survey/,
    );
    expect(run.read("final_report.md")).toContain(
      "**Done: 2 of 2 subtasks checked.** The work was not audited: The model gave up: It cannot be done.\n",
    );
    expect(run.read("final_report.md")).toContain(`## Costs\n\n${BUDGET}`);
    expect(stdout).toContain("Report: final_report.md");
    expect(stderr).toMatch(/^Model +compatible:scripted.*\nLimits +20,000,000 tokens.*\nPermissions +writes in/);
    expect(run.read(".milepost/.gitignore")).toBe("*\n");
    expect(JSON.stringify(run.journal())).not.toContain(run.root);
  });

  test("gives a worker a fresh context with only its dependencies' work, under a prompt that never changes", async () => {
    const run = await bench({ plan: [subtask("a"), subtask("b"), subtask("c", { depends_on: ["a"] })] });
    await run.run();

    const [c] = run.asked("worker", "c");
    expect(c.body.messages).toHaveLength(2);
    expect(textOf(c)).toContain("Wrote a.");
    expect(textOf(c)).toContain("The text of out/a.md.");
    expect(textOf(c)).not.toContain("out/b.md");
    expect(new Set(run.asked("worker").map(({ body }) => JSON.stringify([body.messages[0], body.tools]))).size).toBe(1);
  });

  test("does a one-step goal in two small requests and an audit", async () => {
    const run = await bench({ plan: [subtask("a")] });
    await run.run();

    expect(run.server.requests.map(({ role }) => role)).toEqual(["planner", "worker", "auditor"]);
    const { messages, tools } = run.asked("worker")[0].body;
    expect(estimateRequestTokens({ system: "", messages, tools })).toBeLessThan(2500);
  });

  test("sends a failed check back with its evidence", async () => {
    const run = await bench({
      plan: [subtask("a", { checks: [{ kind: "table_total", path: "out/a.md" }] })],
      worker: ({ turn }) => [write("out/a.md", turn === 0 ? BUDGET.replace("350", "400") : BUDGET), finish()],
    });

    expect((await run.run()).code).toBe(0);
    expect(run.asked("worker")[1].body.messages.at(-1).content).toMatch(/350.*400|400.*350/s);
    expect(run.read("subtasks/subtask_01_a.md")).toContain("## Earlier attempts");
  });

  test("sends a faulty plan back for repair with every reason", async () => {
    const faulty = [
      subtask("a", { depends_on: ["b"], outputs: ["../x.md"], checks: [{ kind: "vibes" }] }),
      subtask("b", { depends_on: ["a"], outputs: ["progress.md"] }),
    ];
    const run = await bench({
      planner: ({ turn }) => [call("submit_plan", { subtasks: turn === 0 ? faulty : [subtask("a")] })],
    });

    expect((await run.run()).code).toBe(0);
    const refusal = run.asked("planner")[1].body.messages.at(-1).content;
    for (const reason of ["cycle", "Milepost keeps", "outside the workspace", "vibes"])
      expect(refusal).toContain(reason);
  });

  test("shows a review as model-judged, and pays for it once", async () => {
    const run = await bench({
      plan: [subtask("a", { checks: [{ kind: "review", path: "out/a.md", criteria: "It is polite." }] })],
      reviewer: () => [call("verdict", { passed: true, reason: "It is." })],
    });

    expect((await run.run()).code).toBe(0);
    expect(run.asked("reviewer")).toHaveLength(1);
    expect(textOf(run.asked("reviewer")[0])).toContain("The text of out/a.md.");
    expect(run.read("final_report.md")).toContain("passed (model-judged)");
    expect((await run.command("verify")).stdout).toContain("passed (model-judged)");
  });

  test("takes the goal from standard input, a Windows file or after a list flag, with $WORKSPACE filled in", async () => {
    const run = await bench({ plan: [subtask("a")] });
    const file = join(
      folderWith({ "goal.txt": Buffer.from("\ufeffCafé in $WORKSPACE/out\r\n", "utf16le") }),
      "goal.txt",
    );
    const goal = "Café in $WORKSPACE/out";

    for (const args of [["-"], ["-f", file], ["--check", "true", goal]]) {
      expect((await milepost(["run", ...args, "-w", run.root, ...run.model], { input: goal })).code).toBe(0);
      expect(textOf(run.asked("planner").at(-1))).toContain(`Café in ${run.root}/out\n`);
    }
  });

  test("prints the journal's events, and nothing else, under --json", async () => {
    const run = await bench({ plan: [subtask("a")] });
    const { stdout } = await run.run(["--json"]);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual(run.journal());
  });

  test("uses each role's own model", async () => {
    const run = await bench({ plan: [subtask("a")] });
    await run.run(["--planner-model", "compatible:strong"]);
    expect(run.server.requests.map(({ body }) => body.model)).toEqual(["strong", "scripted", "scripted"]);
  });

  test("follows AGENTS.md, offers skills, and lists the inputs that nobody read", async () => {
    const skill = "---\nname: minutes\ndescription: How to write minutes\n---\nStart with the date.";
    const run = await bench({
      files: {
        "AGENTS.md": "Spell it colour.",
        ".agents/skills/minutes/SKILL.md": skill,
        "in/a.txt": "A",
        "in/b.txt": "B",
      },
      plan: [subtask("a")],
      worker: (request) =>
        request.turn === 0
          ? [call("read_file", { path: "in/a.txt" }), call("load_skill", { name: "minutes" })]
          : honest(request),
    });
    await run.run();

    expect(textOf(run.asked("planner")[0])).toContain("Spell it colour.");
    expect(textOf(run.asked("worker")[1])).toMatch(/Spell it colour.*Start with the date/s);
    expect(run.read("final_report.md")).toContain("### Input files that nobody read\n\n- in/b.txt\n\n");
  });

  test("shows what a search is for, and where", async () => {
    const run = await bench({
      files: { "notes/a.txt": "A" },
      plan: [subtask("a")],
      worker: (request) => [call("search_files", { pattern: "heron", path: "notes" }), ...honest(request)],
    });

    expect((await run.run()).stderr).toContain("[a] search_files heron in notes\n");
  });

  test("spares the model npm's notices", async () => {
    const command = "echo notices $npm_config_update_notifier $npm_config_fund";
    const run = await bench({
      plan: [subtask("a")],
      worker: (request) => (request.turn === 0 ? [call("shell", { command })] : honest(request)),
    });
    await run.run(["--no-sandbox"]);

    expect(textOf(run.asked("worker")[1])).toContain("notices false false");
  });

  test("does not call code unread, nor the files that a command named by a pattern", async () => {
    const paths = ["in/a.csv", "in/b.md", "notes/c.txt", "src/d.ts", "package.json", "test/e.json"];
    const run = await bench({
      files: Object.fromEntries(paths.map((path) => [path, "Text."])),
      plan: [subtask("a")],
      worker: (request) => [
        call("shell", { command: "cat notes/*\ncd in; cat *.csv; echo 2 * 3" }),
        ...honest(request),
      ],
    });
    await run.run(["--no-sandbox"]);

    expect(run.read("final_report.md")).toContain("### Input files that nobody read\n\n- in/b.md\n\n");
  });
});

describe("plan, status and verify", () => {
  test("plan writes a file that run takes without asking the planner again", async () => {
    const run = await bench({ plan: [subtask("a")] });

    expect((await run.command("plan", "Write a.", "-o", "plan.yaml", ...run.model)).code).toBe(0);
    expect(readdirSync(run.root)).toEqual(["plan.yaml"]);
    expect((await run.command("run", "--plan", "plan.yaml", ...run.model)).code).toBe(0);
    expect(run.asked("planner")).toHaveLength(1);
    expect(textOf(run.asked("worker")[0])).toMatch(/# Goal.*\nWrite a\./);
  });

  test("status tells where the run stands, and verify sees a file that was spoilt since", async () => {
    const run = await bench({
      plan: [subtask("a", { checks: [{ kind: "contains", path: "out/a.md", text: "text" }] })],
    });
    await run.run();

    expect(JSON.parse((await run.command("status", "--json")).stdout)).toMatchObject({
      status: "done",
      subtasks: [{ id: "a", status: "done" }],
    });
    expect((await run.command("verify")).code).toBe(0);
    writeFileSync(join(run.root, "out/a.md"), "Something else.");
    expect(await run.command("verify")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("1 of 2 checks failed"),
    });
  });
});

describe("the records", () => {
  test("stay out of the root of a git repository, and off the user's own files", async () => {
    for (const files of [{ ".git/": "" }, { "progress.md": "Mine." }, { "subtasks/mine.md": "Mine." }]) {
      const run = await bench({ files, plan: [subtask("a")] });
      const { code, stderr } = await run.run();

      expect(code).toBe(0);
      expect(stderr).toContain("The records go to");
      expect(run.statuses(".milepost/records/subtasks")).toEqual({ a: "done" });
      expect(run.has("final_report.md")).toBe(false);
      for (const [name, text] of Object.entries(files)) if (text) expect(run.read(name)).toBe(text);
    }
  });

  test("take an empty folder's place, and move aside for the next run", async () => {
    let id = "first";
    const run = await bench({
      files: { "subtasks/": "" },
      planner: () => [call("submit_plan", { subtasks: [subtask(id)] })],
    });
    await run.run();
    id = "second";
    await run.run();

    expect(run.statuses()).toEqual({ second: "done" });
    expect(run.statuses(".milepost/runs/0001/records/subtasks")).toEqual({ first: "done" });
  });

  test("go where --records and --state-dir say", async () => {
    const run = await bench({ plan: [subtask("a")] });
    const state = folderWith();
    await run.run(["--records", "notes", "--state-dir", state]);

    expect(readdirSync(run.root).sort()).toEqual(["notes", "out"]);
    expect(run.statuses("notes/subtasks")).toEqual({ a: "done" });
    expect((await run.command("status", "--state-dir", state)).stdout).toContain("Done: 1 of 1");
  });
});
