import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resume, run, scriptedModel, UsageError } from "../../src/index.ts";
import { folderWith } from "../support/folders.ts";
import { call, gate, giveUp, honest, subtask } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";

const job = (more = {}) => ({
  goal: "Do the job.",
  workspace: folderWith(),
  plan: { subtasks: [subtask("a")] },
  model: scriptedModel(honest),
  ...more,
});

const asksFirst = () =>
  scriptedModel((request) =>
    request.messages.length === 1 ? [call("ask_user", { question: "May I?" })] : honest(request),
  );

describe("run", () => {
  test("gives plain data, and the journal's events in order", async () => {
    const events = [];
    const options = job({
      checkCommands: ["test -s out/a.md"],
      sandbox: false,
      onEvent: (event) => events.push(event),
    });
    const result = await run(options);
    expect(JSON.parse(JSON.stringify(result))).toEqual(result);
    expect(result).toEqual({
      outcome: "done",
      reason: "Every check passed.",
      audit: "none",
      findings: [],
      doubts: [],
      notDone: [],
      assumptions: [],
      subtasks: [
        {
          id: "a",
          title: "Part a",
          status: "done",
          note: "Wrote a.",
          outputs: ["out/a.md"],
          checks: [expect.objectContaining({ kind: "output", passed: true })],
        },
      ],
      checks: [expect.objectContaining({ kind: "command", passed: true })],
      questions: [],
      report: join(options.workspace, "final_report.md"),
      usage: expect.objectContaining({ cost: 0 }),
    });
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect([events[0].type, events.at(-1).type]).toEqual(["run_started", "run_ended"]);
  });

  test("mixes named models and objects, and takes keys from `env`", async () => {
    const server = await modelServer(honest);
    const planner = scriptedModel(() => [call("submit_plan", { subtasks: [subtask("b")] })]);
    const named = { model: "compatible:m", baseUrl: server.url, env: { MILEPOST_API_KEY: "given" } };
    const result = await run(job({ ...named, plan: undefined, models: { planner }, audit: false }));
    expect(result.outcome).toBe("done");
    expect(server.requests).toMatchObject([{ role: "worker", headers: { authorization: "Bearer given" } }]);
  });

  test("reads no settings file", async () => {
    const workspace = folderWith({ "milepost.yaml": "max-tokens: [broken", ".mcp.json": "broken" });
    expect((await run(job({ workspace, env: { MILEPOST_MAX_TOKENS: "1" } }))).outcome).toBe("done");
  });

  test("two go at once, but not in one workspace", async () => {
    const [started, released] = [gate(), gate()];
    const model = scriptedModel(async (request) => {
      started.open();
      await released.opened;
      return honest(request);
    });
    const held = job({ model });
    const first = run(held);
    await started.opened;
    expect((await run(job())).outcome).toBe("done");
    await expect(run(held)).rejects.toThrow(/busy/);
    released.open();
    expect((await first).outcome).toBe("done");
  });

  test("a listener cannot change the run by changing an event", async () => {
    const onEvent = (event) => event.plan?.subtasks[0].outputs.push("never.md");
    expect((await run(job({ onEvent }))).outcome).toBe("done");
  });

  test.each([
    [{ maxtokens: 5 }, /Unrecognized key: "maxtokens"/],
    [{ goal: " " }, /goal: must not be empty/],
    [{ workspace: undefined }, /workspace: must be given/],
    [{ parallel: 0 }, /parallel: must be a whole number of 1 or more/],
    [{ maxTime: "soon" }, /maxTime: must be milliseconds, or a time/],
    [{ model: {} }, /model: must be "provider:name"/],
    [{ model: "gpt-5" }, /No provider is named/],
    [{ model: "openai:gpt-5", env: {} }, /OPENAI_API_KEY/],
    [{ context: 9000 }, /states its own context/],
    [{ models: { judge: "a:b" } }, /models: Unrecognized key: "judge"/],
    [{ signal: new AbortController() }, /signal: must be an AbortSignal/],
    [{ plan: { subtasks: [subtask("a", { depends_on: ["b"] })] } }, /The plan cannot be run/],
    [{ tools: [{ name: "a b", description: "d", run() {} }] }, /tools\[0\]\.name: must be 1 to 64/],
    [{ tools: [{ name: "finish", description: "d", run() {} }] }, /two tools named "finish"/],
    [{ tools: [{ name: "t", description: "d", input: { type: "string" }, run() {} }] }, /tool "t".*an object/],
    [{ checkKinds: [{ kind: "k", description: "d" }] }, /checkKinds\[0\]\.run: must be a function/],
  ])("refuses %j and writes nothing", async (wrong, message) => {
    const workspace = folderWith();
    const error = await run(job({ workspace, ...wrong })).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
    expect(readdirSync(workspace)).toEqual([]);
  });
});

describe("stopping and going on", () => {
  const again = ({ workspace, model }, more = {}) => resume({ workspace, model, ...more });

  test("a signal interrupts a tool that ignores it, and the run can be resumed", async () => {
    const controller = new AbortController();
    const tools = [{ name: "hang", description: "Never returns.", run: () => new Promise(() => controller.abort()) }];
    const model = scriptedModel((request) => (request.messages.length === 1 ? [call("hang")] : honest(request)));
    const options = job({ model, tools, signal: controller.signal });
    expect((await run(options)).outcome).toBe("interrupted");
    expect((await again(options, { tools })).outcome).toBe("done");
  });

  test("a limit pauses it, and resume takes a new one", async () => {
    const options = job({ plan: { subtasks: [subtask("a"), subtask("b", { depends_on: ["a"] })] }, maxTokens: 10 });
    expect((await run(options)).outcome).toBe("paused");
    expect((await again(options, { maxTokens: 1e6 })).outcome).toBe("done");
  });

  test("askUser answers a worker, in the run or after it has paused", async () => {
    const asked = [];
    const askUser = (question) => asked.push(question) && "Yes.";
    expect((await run(job({ model: asksFirst(), askUser }))).outcome).toBe("done");
    const options = job({ model: asksFirst(), askUser: () => new Promise(() => {}), answerTimeout: 1 });
    expect(await run(options)).toMatchObject({ outcome: "paused", questions: [{ subtask: "a", question: "May I?" }] });
    expect((await again(options, { askUser })).outcome).toBe("done");
    expect(asked).toEqual(["May I?", "May I?"]);
  });

  test.each(["onEvent", "askUser"])("an error in %s rejects, and leaves the run resumable", async (name) => {
    const fault = new Error("mine");
    const options = job({ model: asksFirst(), [name]: () => Promise.reject(fault) });
    await expect(run(options)).rejects.toBe(fault);
    expect((await again(options, { askUser: () => "Yes." })).outcome).toBe("done");
  });

  test("failed work is an outcome, with a report", async () => {
    const result = await run(job({ model: scriptedModel(() => [giveUp("No data.")]) }));
    expect(result).toMatchObject({ outcome: "unfinished", subtasks: [{ status: "failed" }] });
    expect(readFileSync(result.report, "utf8")).toContain("No data.");
  });

  test("resume says so when there is no run", async () => {
    const workspace = folderWith();
    await expect(resume({ workspace })).rejects.toThrow(UsageError);
    expect(existsSync(join(workspace, ".milepost"))).toBe(false);
  });
});
