import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { resume, run, scriptedModel } from "../../src/index.ts";
import { readAgentsFile } from "../../src/workspace/agents-file.ts";
import { describeLibraries } from "../../src/workspace/surroundings/libraries.ts";
import { programsOn } from "../../src/workspace/surroundings/programs.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, giveUp, subtask, write } from "../support/milepost.ts";
import { workspaceWith } from "../support/workspace.ts";

/** Runs a job in this process. `replies` are by role or subtask, and `asked` collects the requests in the same way. */
async function job({ workspace = folderWith(), plan = [subtask("a")], replies = {}, info = {}, ...options }) {
  const asked = {};
  const model = scriptedModel((request) => {
    const who = request.subtask ?? request.role;
    asked[who] = [...(asked[who] ?? []), request];
    const usual = { planner: [call("submit_plan", { subtasks: plan })], replanner: [giveUp()] };
    return replies[who]?.shift() ?? usual[who] ?? [write(`out/${who}.md`), finish()];
  }, info);
  const result = await run({ goal: "Do the job.", workspace, model, ...options });
  const textOf = (who, at = 0) =>
    asked[who]
      .at(at)
      .messages.flatMap(({ text }) => text ?? [])
      .join("\n");
  return { result, asked, textOf, workspace, model };
}

describe("what a model is told of the place", () => {
  test("has the system, the limits and the network as they are, also after a resume", async () => {
    const replies = { a: [{ kind: "credit", message: "Pay." }] };
    const { asked, workspace, model } = await job({ replies, commandTimeout: "90s" });
    await resume({ workspace, model, sandbox: false });
    const [sandboxed, open] = asked.a.map(({ system }) => system);
    expect(sandboxed).toMatch(/Look first.*Linux.*1m 30s for a command.*node \d+.*There is no network/s);
    expect(open).toContain("not cut off from the network");
    expect(open).not.toMatch(/no network/);
  });

  test("has the git state, found without running the repository's filters, and a tree without ignored files", async () => {
    const many = Array.from({ length: 40 }, (_, at) => [
      [`src/${at}.js`, ""],
      [`build/${at}.js`, ""],
    ]).flat();
    const workspace = folderWith({ ...Object.fromEntries(many), "z.txt": "old", ".gitignore": "build\n" });
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@b.invalid", ...args], { cwd: workspace });
    for (const args of [
      ["init", "-qb", "fix/vat"],
      ["add", "."],
      ["commit", "-qm", "Start"],
    ])
      git(...args);
    const ran = join(folderWith(), "ran");
    git("config", "filter.x.clean", `touch ${ran}; cat`);
    writeFileSync(join(workspace, ".git/info/attributes"), "* filter=x\n");
    writeFileSync(join(workspace, "z.txt"), "new");
    const { textOf } = await job({ workspace });
    expect(textOf("a")).toMatch(/branch fix\/vat\. Latest commits: \w+ Start\.\n.*must not be lost: z\.txt\.\n/);
    expect(textOf("a")).toContain(".gitignore, src/ (40 files), z.txt");
    expect(existsSync(ran)).toBe(false);
  });

  test("has the programs and libraries that are there", () => {
    const packages = ["Pandas-2.1.dist-info/", "a_b-1.egg-info/", "pandas/"].map((name) => [
      `lib/python3.12/site-packages/${name}`,
      "",
    ]);
    const prefix = folderWith({
      "bin/python3.12": "",
      "bin/go": "",
      VERSION: "go1.23.1\n",
      ...Object.fromEntries(packages),
    });
    symlinkSync("python3.12", join(prefix, "bin/python3"));
    const { present, missing, python } = programsOn({ PATH: join(prefix, "bin") }, prefix);
    expect([present, missing]).toEqual([["python3 3.12", "go 1.23.1"], expect.arrayContaining(["python", "node"])]);
    expect(describeLibraries(workspaceWith({ "package.json": '{"scripts": {"test": ""}}' }), python)).toEqual([
      "python3 has pandas, a-b.",
      "There is no node_modules/. package.json has the scripts test.",
    ]);
  });

  test("looks behind pyenv's shim", () => {
    const pyenv = folderWith({
      "shims/python3": "",
      version: "3.9.1\n",
      "versions/3.9.1/": "",
      "versions/3.12.4/": "",
    });
    const pythonIn = (files) => programsOn({ PATH: join(pyenv, "shims") }, folderWith(files)).python;
    expect(pythonIn({})).toBe(join(pyenv, "versions/3.9.1/bin/python3"));
    expect(pythonIn({ ".python-version": "3.12\n" })).toBe(join(pyenv, "versions/3.12.4/bin/python3"));
  });

  test.each([{ id: "local:m" }, { parameters: 4e9 }, { contextTokens: 8192 }])(
    "is left out for a model with %j",
    async (info) => {
      const { asked } = await job({ info });
      expect(JSON.stringify(asked)).not.toMatch(/This place|# The workspace|leave_note|line_numbers|scratch copy/);
    },
  );
});

describe("a workspace's instructions", () => {
  test("are AGENTS.md, CLAUDE.md and what that imports, each once and within the cap", async () => {
    const files = {
      "AGENTS.md": "Tabs.",
      "CLAUDE.md": "@AGENTS.md\r\nBe brief.\r\n@docs/a.md\r\n@../secret\r\n",
      "docs/a.md": "Metres.",
    };
    expect(await readAgentsFile(workspaceWith(files))).toMatch(/^Tabs\.\n\nBe brief\.\s+@\.\.\/secret\n\nMetres\.$/);
    expect(await readAgentsFile(workspaceWith({ "AGENTS.md": "Tabs.", "CLAUDE.md": "Tabs.\n" }))).toBe("Tabs.");
    const long = await readAgentsFile(workspaceWith({ "AGENTS.md": "x".repeat(20_000), "CLAUDE.md": "y" }), 30_000);
    expect(long).toMatch(/^x{16000}\n\[AGENTS\.md goes on.*\s+\[CLAUDE\.md goes on.*$/);
  });

  test("of a folder come once it is touched, hold back the calls after that, and outlast a summary", async () => {
    const big = (n) => [`big${n}.txt`, `Line ${n} of some length.\n`.repeat(150)];
    const files = {
      "out/AGENTS.md": "Rule of out.",
      "api/AGENTS.md": "Rule of api.",
      "api/v1/CLAUDE.md": "Rule of v1.",
      "api/v1/x": "x",
      "api/y": "y",
      "web/AGENTS.md": "Rule of web.",
    };
    const filler = Array.from({ length: 30 }, (_, n) => big(n));
    const touch = [call("read_file", { path: "api/v1/x" }), call("read_file", { path: "api/y" }), write("api/new")];
    const own = [[write("mine/AGENTS.md", "Rule of mine.")], [write("mine/b")]];
    const replies = { a: [touch, ...own, ...filler.map(([path]) => [call("read_file", { path })])] };
    const workspace = folderWith({ ...files, ...Object.fromEntries(filler) });
    const { asked, textOf } = await job({ workspace, replies, info: { contextTokens: 7000 } });
    const rules = (text) => text.match(/^Rule of \w+/gm);
    expect(rules(textOf("a"))).toEqual(["Rule of out"]);
    expect(asked.a[1].messages.slice(-2)).toMatchObject([
      { text: expect.stringContaining("Not run") },
      { role: "user" },
    ]);
    expect(textOf("a", -1)).toContain("Your notes on the work");
    expect(rules(asked.a.at(-1).messages[0].text)).toEqual(["Rule of out", "Rule of api", "Rule of v1"]);
  });

  test("include the skills in ~/.agents/skills", async () => {
    const scene = await bench({ plan: [subtask("a")] });
    const HOME = folderWith({ ".agents/skills/memo/SKILL.md": "---\ndescription: For memos.\n---\nOne page." });
    await scene.run([], { env: { HOME } });
    expect(JSON.stringify(scene.asked("worker")[0].body.tools)).toContain("- memo: For memos.");
  });
});

test("a dependent subtask gets what its predecessor changed, and every later one gets the notes", async () => {
  const old = Array.from({ length: 200 }, (_, at) => `Old line ${at}.\n`).join("");
  const edit = call("edit_file", { path: "old.md", old_text: "Old line 100.", new_text: "New line." });
  const replies = {
    a: [[edit, call("shell", { command: "echo Made. > side.txt; rm gone.txt" }), write("out/a.md"), finish()]],
    failing: [[call("leave_note", { text: "Run the tests\nwith make check." }), giveUp()]],
  };
  const plan = [
    subtask("failing"),
    subtask("a", { outputs: ["old.md", "out/a.md"] }),
    subtask("b", { depends_on: ["a"] }),
  ];
  const { textOf } = await job({
    workspace: folderWith({ "old.md": old, "gone.txt": "x" }),
    plan,
    replies,
    parallel: 1,
  });
  expect(textOf("b")).toMatch(
    /-Old line 100\.\n\+New line\..*The text of out\/a\.md.*side\.txt">\nMade\..*gone\.txt \(removed\)/s,
  );
  expect(textOf("a")).toContain("Part b [out/b.md]");
  expect(textOf("b")).not.toContain("Old line 50.");
  for (const who of ["a", "replanner"]) expect(textOf(who)).toContain("Run the tests with make check. (from failing)");
});

test.each([true, false])(
  "the planner's commands see the workspace and change nothing (sandbox: %s)",
  async (sandbox) => {
    const workspace = folderWith({ "a.txt": "Here." });
    const command = `cat a.txt; rm a.txt; echo x > ${workspace}/made.txt; seq 20000`;
    const { textOf } = await job({ workspace, sandbox, replies: { planner: [[call("shell", { command })]] } });
    expect(textOf("planner", 1)).toMatch(/Here\.1\n2\n.*20000$/s);
    expect(readdirSync(workspace).filter((name) => name.endsWith(".txt"))).toEqual(["a.txt"]);
  },
);

test("plan leaves nothing in the workspace, though the planner runs a command and reads its saved output", async () => {
  const scene = await bench({
    planner: (request) => {
      const [path] = JSON.stringify(request).match(/\.milepost\/output\/\w+\.txt/) ?? [];
      const look = [call("shell", { command: "seq 20000" }), call("read_file", { path, offset: 9999, limit: 2 })];
      return [look[request.turn] ?? call("submit_plan", { subtasks: [subtask("a")] })];
    },
  });
  expect((await scene.command("plan", "Write a.", ...scene.model)).code).toBe(0);
  expect(JSON.stringify(scene.asked("planner")[2])).toContain("9999\\n10000");
  expect(readdirSync(scene.root)).toEqual([]);
});

test("reads in one reply run together, and a write waits for them", async () => {
  const events = [];
  const reads = ["a.txt", "b.txt"].map((path) => call("read_file", { path }));
  const replies = { a: [[...reads, write("a.txt", "New."), reads[0]]] };
  const onEvent = ({ type, conversation }) => /^call_/.test(type) && conversation !== "plan" && events.push(type[5]);
  const { asked } = await job({ workspace: folderWith({ "a.txt": "A", "b.txt": "B" }), replies, onEvent });
  expect(events.slice(0, 8).join("")).toBe("ssffsfsf");
  expect(asked.a[1].messages.slice(2).map(({ text }) => text)).toEqual(["A", "B", expect.any(String), "New."]);
});

test.each(["progress.md", "final_report.md"])("the user's own %s is a deliverable", async (name) => {
  const replies = { a: [[write(name, "# Status\n\nAll on time.\n"), finish()]] };
  const workspace = folderWith({ [name]: "# Status\n" });
  const { result, asked } = await job({
    workspace,
    goal: `Fill in ${name}.`,
    plan: [subtask("a", { outputs: [name] })],
    replies,
  });
  expect(result.outcome).toBe("done");
  for (const who of ["planner", "a"]) expect(asked[who][0].system).toContain("is work like any other");
  expect(JSON.stringify(asked)).not.toMatch(/taken care of|Plan no requirement/);
});

test("the planner can free a record's name for a file that the user wants", async () => {
  const log = "# Training\n\nRan 5 km on Monday.\n";
  const scene = await bench({
    planner: ({ turn }) => [
      turn === 0
        ? call("move_records", { reason: "It is a training log." })
        : call("submit_plan", { subtasks: [subtask("a", { outputs: ["progress.md"] })] }),
    ],
    worker: () => [write("progress.md", log), finish()],
  });
  const { code, stderr } = await scene.command("run", "Log my running in progress.md.", "--no-audit", ...scene.model);
  expect([code, stderr]).toEqual([0, expect.stringContaining("The records go to")]);
  expect(readdirSync(scene.root).filter((name) => !/^\.|home/.test(name))).toEqual(["progress.md"]);
  expect(scene.read("progress.md")).toBe(log);
  expect(scene.read(".milepost/records/final_report.md")).toContain("Ran 5 km");
  expect((await scene.command("undo")).code).toBe(0);
  expect(scene.has("progress.md")).toBe(false);
});
