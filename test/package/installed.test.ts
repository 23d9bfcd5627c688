import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { docxWith, pdfWith, xlsxWith } from "../support/documents.ts";
import { EXHAUSTIVE, sampled } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, honest, subtask, textOf } from "../support/milepost.ts";
import { modelServer } from "../support/model-server.ts";
import { CHECKOUT, install, manifest } from "./install.ts";

let folder;
let project;
beforeAll(() => {
  folder = realpathSync(mkdtempSync(join(tmpdir(), "milepost-test-")));
  // To try a real install, name a project that has milepost, zod and @ai-sdk/openai.
  project = process.env.MILEPOST_TEST_PROJECT ?? install(folder, ["zod", "@ai-sdk/openai"]);
});
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** It resolves only once the process has ended by itself. */
function node(args, { cwd = folderWith(), env = {} } = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, HOME: folderWith(), ...env } };
  return new Promise((resolve) =>
    execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    ),
  );
}

const milepost = (args, options?) =>
  node([join(project, "node_modules/milepost", manifest.bin.milepost), ...args], options);

function inProject(name, text) {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

describe("the installed command", () => {
  test("reads documents, searches, and uses a skill, a server and the shell; then exports its page", async () => {
    const tools = join(CHECKOUT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
    const config = folderWith({
      "milepost/milepost.yaml": JSON.stringify({ mcpServers: { all: { command: process.execPath, args: [tools] } } }),
    });
    const cwd = folderWith({
      "a.pdf": pdfWith(["From the PDF"]),
      "b.docx": docxWith(["From the DOCX"]),
      "c.xlsx": xlsxWith({ Prices: [["From the XLSX"]] }),
      "d.txt": Buffer.from("A needle from the café, déjà vu", "latin1"),
      "e.json": "{}",
      "f.csv": "a,b\n1,2\n",
      "skills/tone/SKILL.md": "---\nname: tone\ndescription: How we write.\n---\nFrom the skill",
    });
    const checks = [
      { kind: "json", path: "e.json", schema: { type: "object" } },
      { kind: "csv", path: "f.csv", columns: ["a"] },
    ];
    const server = await modelServer((request) => {
      if (request.role === "planner") return [call("submit_plan", { subtasks: [subtask("a", { checks })] })];
      if (request.turn > 0) return honest(request);
      const echo = request.body.tools.map((tool) => tool.function.name).find((name) => name.endsWith("echo"));
      return [
        ...["a.pdf", "b.docx", "c.xlsx", "d.txt"].map((path) => call("read_file", { path })),
        call("list_files", { pattern: "*.csv" }),
        call("search_files", { pattern: "needle" }),
        call("load_skill", { name: "tone" }),
        call(echo, { message: "From the server" }),
        call("shell", { command: "echo $((6 * 7)) from the shell" }),
      ];
    });
    const model = ["-m", "compatible:m", "--base-url", server.url, "--no-sandbox"];
    const ran = await milepost(["run", "Go.", ...model], { cwd, env: { XDG_CONFIG_HOME: config } });
    expect(ran).toMatchObject({ code: 0 });
    const seen = textOf(server.requests.findLast(({ role }) => role === "worker"));
    for (const source of ["PDF", "DOCX", "XLSX", "skill", "server"]) expect(seen).toContain(`From the ${source}`);
    for (const text of ["déjà vu", "d.txt:1", "42 from the shell"]) expect(seen).toContain(text);

    expect(await milepost(["view", "--export", "run.html"], { cwd })).toMatchObject({ code: 0 });
    expect(readFileSync(join(cwd, "run.html"), "utf8")).toContain("Part a");
  });

  test("doctor finds that the embedded model could start", async () => {
    expect(await milepost(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok +llama\.cpp/m) });
  });

  test("checks and scores its own task", async () => {
    expect(await milepost(["eval", "check", "product-launch"])).toMatchObject({ code: 0 });
    const solution = join(project, "node_modules/milepost/tasks/product-launch/solution");
    expect(await milepost(["eval", "score", "product-launch", solution])).toMatchObject({ code: 0 });
  });
});

describe("the installed library", () => {
  const examples = [...readFileSync(join(CHECKOUT, "docs/library.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(
    ([, code], index) => ({ number: index + 1, code }),
  );

  test("exports this and no more, and importing it starts nothing", async () => {
    const probe = `
      const look = () => JSON.stringify([process.eventNames(), process.env, Object.keys(globalThis).filter((name) => !name.startsWith("__zod"))]);
      const before = look();
      const names = Object.keys(await import("milepost"));
      console.log(JSON.stringify({ names, same: look() === before, zod: globalThis.__zod_globalConfig ?? {} }));`;
    const cwd = folderWith();
    const { stdout, stderr } = await node([inProject("probe.js", probe)], { cwd });
    expect(stderr).toBe("");
    expect(JSON.parse(stdout)).toEqual({
      names: ["UsageError", "defineCheck", "defineTool", "fromAiSdk", "resume", "run", "scriptedModel"],
      same: true,
      zod: {},
    });
    expect(readdirSync(cwd)).toEqual([]);
    const types = readFileSync(join(project, "node_modules/milepost/dist/index.d.ts"), "utf8");
    expect(types).not.toMatch(/^import |\bimport\(/m);
    expect(
      types
        .match(/^export \{.*/m)[0]
        .match(/(?<=type )\w+/g)
        .join(" "),
    ).toBe(
      "AiSdkModel CheckContext CheckKind Model ModelRequest ResumeOptions RunEvent RunOptions RunResult ScriptedReply Tool ToolContext",
    );
  });

  test.each(sampled(examples, 2))(
    "example $number of the manual prints what it says, and no more",
    async ({ number, code }) => {
      const { url } = await modelServer((request) =>
        request.role === "planner" ? [call("submit_plan", { subtasks: [subtask("a")] })] : honest(request),
      );
      const env = { GATEWAY_URL: url, GATEWAY_KEY: "key" };
      const ran = await node([inProject(`example-${number}.js`, code)], { env });
      const said = [...code.matchAll(/; \/\/ (.*)/g)].map(([, line]) => `${line}\n`).join("");
      expect(said).not.toBe("");
      expect(ran).toEqual({ code: 0, stdout: said, stderr: "" });
    },
  );

  test.runIf(EXHAUSTIVE)("its types compile in a strict project with no other types, and catch mistakes", async () => {
    const mistakes = `
      import { defineTool, run } from "milepost";
      import { z } from "zod";
      // @ts-expect-error
      run({ workspace: "no goal" });
      // @ts-expect-error
      run({ goal: "g", workspace: "w", onEvent: (event) => event.type === "run_ended" && event.subtask });
      // @ts-expect-error
      defineTool({ name: "n", description: "d", input: z.object({ a: z.number() }), run: ({ a }) => a.trim() });`;
    // Examples that need Node's types, as the AI SDK's own do, are compiled apart.
    const [withSdk, plain] = [true, false].map((wanted) =>
      examples
        .filter(({ code }) => code.includes("process.env") === wanted)
        .map(({ number, code }) => inProject(`example-${number}.ts`, code)),
    );
    const tsc = (files, ...flags) =>
      node(
        [
          join(CHECKOUT, "node_modules/typescript/bin/tsc"),
          ...flags,
          "--noEmit",
          "--strict",
          "--module",
          "nodenext",
          "--target",
          "es2022",
          "--skipDefaultLibCheck",
          ...files,
        ],
        { cwd: project },
      );
    const strictest = ["--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess"];
    expect(await tsc([...plain, inProject("mistakes.ts", mistakes)], ...strictest)).toMatchObject({
      code: 0,
      stdout: "",
    });
    const env = inProject("env.d.ts", "declare const process: { env: Record<string, string> };");
    expect(await tsc([...plain, ...withSdk, env], "--skipLibCheck")).toMatchObject({ code: 0, stdout: "" });
  });
});

test("the lock names no registry, and only known production packages have an install script", () => {
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, "package-lock.json"), "utf8"));
  const where = (condition) => Object.keys(packages).filter((path) => condition(packages[path]));
  expect(where(({ resolved }) => resolved)).toEqual([]);
  expect(where(({ hasInstallScript, dev }) => hasInstallScript && !dev)).toEqual([
    "node_modules/msgpackr-extract",
    "node_modules/node-llama-cpp",
  ]);
});
