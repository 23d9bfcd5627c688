import { describe, expect, test } from "vitest";
import { defineCheck, run, scriptedModel } from "../../src/index.ts";
import { loadState } from "../../src/journal/journal.ts";
import { folderWith } from "../support/folders.ts";
import { call, giveUp, subtask } from "../support/milepost.ts";

const GOAL = "Run count.py and save what it prints.";
const FILLER = { text: "", pattern: "", headings: [""], columns: [], min_rows: 0, allow_new: false, schema: {} };

/** Submits a plan, and a revision if there is one. Workers give up. */
async function submit(plan, { revision, info, ...options } = {}) {
  const workspace = folderWith({ "count.py": "print(1)" });
  const requests = [];
  const model = scriptedModel((request) => {
    const first = !requests.some(({ role }) => role === request.role);
    requests.push(request);
    if (first && request.role === "planner") return [call("submit_plan", plan)];
    return first && revision && request.role === "replanner" ? [call("revise_plan", revision)] : [giveUp()];
  }, info);
  await run({ goal: GOAL, workspace, model, guided: false, ...options });
  const state = loadState(`${workspace}/.milepost/runs/0001/journal.jsonl`);
  const [{ result }] = state.conversations.get("plan").turns[0].calls.values();
  return { ...state.plan, said: result.output, requests };
}

const checksOf = async (checks, options?) => {
  const { subtasks, said } = await submit({ subtasks: [subtask("a", { checks })] }, options);
  return { checks: subtasks[0]?.checks, said };
};

test.for([{ subtasks: [{ outputs: ["n.txt"] }] }, { outputs: "./n.txt" }, { subtasks: '[{"outputs": ["n.txt"]}]' }])(
  "a small goal needs only its outputs: %j",
  async (plan) => {
    expect((await submit(plan)).subtasks).toMatchObject([
      { id: "n", title: GOAL, objective: "Do all that the goal asks.", outputs: ["n.txt"] },
    ]);
  },
);

test("ids are made valid and distinct, and dependencies follow them", async () => {
  const { subtasks } = await submit({
    subtasks: [
      subtask("1.1", { depends_on: ["count.py", "", "1.1"] }),
      subtask("1-1", { depends_on: ["1.1"] }),
      subtask("Übersicht neu", { depends_on: ["part 1-1", "out/1.1.md"] }),
      subtask("概要", { depends_on: ["Übersicht neu"] }),
    ],
  });
  expect(subtasks.map(({ id, depends_on }) => [id, ...depends_on])).toEqual([
    ["1-1-2"],
    ["1-1", "1-1-2"],
    ["Ubersicht-neu", "1-1", "1-1-2"],
    ["task", "Ubersicht-neu"],
  ]);
  expect((await submit({ subtasks: [subtask("a", { depends_on: ["lost"] })] })).said).toContain('unknown id "lost"');
});

test("covers is filled in where that is safe, and a requirement that may be forgotten is refused", async () => {
  const requirements = [{ id: "r", text: "A count" }, "A file"];
  const lone = await submit({ requirements, subtasks: [subtask("a", { covers: ["nothing"] })] });
  expect(lone.subtasks[0].covers).toEqual(["r", "requirement-2"]);
  const none = await submit({ requirements, subtasks: [subtask("a"), subtask("b")] });
  expect(none).toMatchObject({ requirements: [], said: expect.stringContaining("requirements are left out") });
  const some = await submit({ requirements, subtasks: [subtask("a", { covers: ["a count"] }), subtask("b")] });
  expect(some.said).toMatch(/^Refused.*\n- Requirement "requirement-2" \(A file\) is not covered[^\n]*$/);
});

test("a report section from nowhere and a record among the outputs are left out, and that is said", async () => {
  const { report, subtasks, said } = await submit({
    subtasks: [subtask("a", { outputs: ["out/a.md", "progress.md"] })],
    report: [{ title: "Result", from: "stdout" }, { from: "a.md" }],
  });
  expect(report).toEqual([{ title: "out/a.md", from: "out/a.md" }]);
  expect(subtasks[0].outputs).toEqual(["out/a.md"]);
  expect(said).toMatch(/^Accepted.\nprogress.md is left out.*\n.*"stdout".* is left out/);
});

describe("a check", () => {
  test("loses its blank fields, and finds its output", async () => {
    const { checks } = await checksOf([
      { kind: "file", path: "out/a.md", min_words: 3, max_words: 0, ...FILLER },
      { kind: "file", path: "out/a.md", min_words: 0, max_words: 0 },
      { kind: "contains", ...FILLER, path: "", text: "1" },
      { kind: "table_total", path: "a.md" },
    ]);
    expect(checks).toEqual([
      { kind: "file", path: "out/a.md", min_words: 3 },
      { kind: "file", path: "out/a.md" },
      { kind: "contains", path: "out/a.md", text: "1" },
      { kind: "table_total", path: "out/a.md" },
    ]);
  });

  test("is left out only if it asks nothing, and that is said", async () => {
    expect(await checksOf([{ kind: "contains", path: "out/a.md", ...FILLER }])).toEqual({
      checks: [],
      said: expect.stringMatching(/"contains".* is left out/),
    });
    const { said } = await checksOf([{ kind: "file", path: "out/a.md", ...FILLER, text: "42" }]);
    expect(said).toMatch(/^Refused.*unknown field "text"\./s);
  });

  test("keeps a zero that its kind needs", async () => {
    const fields = {
      type: "object",
      properties: { most: { type: "number" } },
      required: ["most"],
      additionalProperties: false,
    };
    const errors = defineCheck({ kind: "errors", description: "few errors", fields, run: () => ({ passed: true }) });
    const { checks } = await checksOf([{ kind: "errors", most: 0, ...FILLER }], { checkKinds: [errors] });
    expect(checks).toEqual([{ kind: "errors", most: 0 }]);
  });

  test("is offered with only its own fields under a grammar, and flat otherwise", async () => {
    const offered = async (takesGrammar) => {
      const { requests } = await submit({ outputs: ["a.md"] }, { info: { takesGrammar } });
      const { parameters } = requests[0].tools.find(({ name }) => name === "submit_plan");
      return parameters.properties.subtasks.items.properties.checks.items;
    };
    const { anyOf } = await offered(true);
    const file = anyOf.find(({ properties }) => properties.kind.const === "file");
    expect(Object.keys(file.properties)).toEqual(["kind", "path", "min_words", "max_words"]);
    expect(anyOf.find(({ properties }) => properties.kind.const === "command").required).toEqual(["kind", "run"]);
    expect(JSON.stringify(await offered(false))).not.toMatch(/anyOf|const/);
  });
});

test("a plan must have a subtask, unless the goal names a file that may be a missing input", async () => {
  const least = async (goal) => {
    const { requests } = await submit({ outputs: ["a.md"] }, { goal });
    return requests[0].tools.find(({ name }) => name === "submit_plan").parameters.properties.subtasks.minItems;
  };
  expect(await least(GOAL)).toBe(1);
  expect(await least("Summarise minutes.txt.")).toBeUndefined();
});

test.each([
  [{ path: "count.py" }, "count.py", /^Refused.*count\.py must be written.*could never pass/s],
  [{ path: "docs" }, "docs/new.md", /^Refused.*docs\/new\.md must be written.*check on docs could never pass/s],
  [{ path: "count.py", allow_append: true }, "count.py", /^Accepted/],
  [{ path: "count.py" }, "count.py.md", /^Accepted/],
])("a plan that keeps %j unchanged and writes %s is held against itself", async (fields, output, answer) => {
  const guard = subtask("a", { checks: [{ kind: "unchanged", ...fields }] });
  expect((await submit({ subtasks: [guard, subtask("b", { outputs: [output] })] })).said).toMatch(answer);
});

test("every turn of a role asks for a call", async () => {
  const { requests } = await submit({ outputs: ["a.md"] });
  expect(requests.map(({ role, needsCall }) => [role, needsCall])).toEqual([
    ["planner", true],
    ["worker", true],
    ["replanner", true],
  ]);
});

test("a revision is mended too, and a replacement keeps covering", async () => {
  const plan = { requirements: ["A count"], subtasks: [subtask("step.1")] };
  const checks = [{ kind: "file", path: "b.md", ...FILLER }];
  const revision = { reason: "Anew.", drop: [""], subtasks: [{ id: "step.1", outputs: ["b.md"], checks }] };
  expect((await submit(plan, { revision })).subtasks).toMatchObject([
    { id: "step-1", covers: ["requirement-1"], checks: [{ kind: "file", path: "b.md" }] },
  ]);
});

test("a user's plan is not mended", async () => {
  const job = { goal: GOAL, workspace: folderWith(), model: scriptedModel(() => [giveUp()]) };
  await expect(run({ ...job, plan: { subtasks: [subtask("1.1")] } })).rejects.toThrow("ASCII letters");
});

test("a lone subtask that says what it covers is not made to cover the rest", async () => {
  const requirements = [
    { id: "r1", text: "A poster" },
    { id: "r2", text: "A rota" },
  ];
  const { said } = await submit({ requirements, subtasks: [subtask("a", { covers: ["r1"] })] });
  expect(said).toContain('Requirement "r2" (A rota) is not covered');
});

test("a check in a folder is not moved to an output of the same name", async () => {
  const checks = [{ kind: "file", path: "dist/index.html" }];
  const { subtasks } = await submit({ subtasks: [subtask("a", { outputs: ["index.html"], checks })] });
  expect(subtasks[0].checks).toEqual(checks);
});

test("an unchanged check with no path is not aimed at the output", async () => {
  expect((await checksOf([{ kind: "unchanged", path: "" }])).checks ?? []).toEqual([]);
});

test.for([
  ["./count.py", "./count.py"],
  ["tests/a.py", "tests"],
])("whoever writes %s is waited for, under the name %s", async ([output, name]) => {
  const { subtasks } = await submit({
    subtasks: [subtask("a", { outputs: [output] }), subtask("b", { depends_on: [name] })],
  });
  expect(subtasks[1].depends_on).toEqual(["a"]);
});

test("a new subtask named in another script does not replace one with the same number", async () => {
  const revision = { reason: "More.", subtasks: [subtask("перевод-2")] };
  const { subtasks } = await submit({ subtasks: [subtask("отчёт-1"), subtask("отчёт-2")] }, { revision });
  expect(subtasks.map(({ title }) => title)).toEqual(["Part отчёт-1", "Part отчёт-2", "Part перевод-2"]);
});
