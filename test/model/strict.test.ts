import { describe, expect, test } from "vitest";
import { defineTool, resume, run } from "../../src/index.ts";
import { EXHAUSTIVE } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, finish, giveUp, milepost, subtask, write } from "../support/milepost.ts";
import { pngOfSize } from "../support/pictures.ts";
import { refusal, strictServer } from "../support/strict-servers.ts";
import { delta, KEY, replyOf, served, stream } from "./support.ts";

const KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "OPENROUTER_API_KEY", "AZURE_OPENAI_API_KEY"];
const CLOUD_KEYS = ["AWS_BEARER_TOKEN_BEDROCK", "GOOGLE_OAUTH_ACCESS_TOKEN"];
const env = { ...Object.fromEntries([...KEYS, ...CLOUD_KEYS].map((name) => [name, KEY])), GOOGLE_CLOUD_PROJECT: "p" };

const either = defineTool({
  name: "either",
  description: "Takes an id or tags.",
  input: {
    type: "object",
    oneOf: [
      { properties: { id: { type: "string" } }, required: ["id"] },
      { properties: { tags: { type: "array" }, filter: { type: "object" } }, required: ["tags"] },
    ],
  },
  run: () => "ok",
});

const FINDING = { requirement: "The job", met: true, path: "out/a.md", quote: "The text of" };

const notes = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.txt`, `Note ${n} says much.\n`.repeat(400)]));
const reads = Object.keys(notes).map((path) => [call("read_file", { path })]);

/** A job whose worker makes these replies and then finishes. A string among them is a refusal, and `veto` may give more. */
async function job(dialect, model, replies, { files = notes, veto = (_) => undefined, ...more } = {}) {
  const due = [...replies, [write("out/a.md"), finish()]];
  const server = await strictServer(dialect, (request) => {
    if (!request.body.tools) return [giveUp()];
    if (request.role === "planner") return [call("submit_plan", { subtasks: [subtask("a")] })];
    const answers = {
      auditor: [call("audit", { findings: [FINDING] })],
      reviewer: [call("verdict", { passed: true, reason: "Good." })],
    };
    return veto(request) || (request.role === "worker" ? due.shift() : (answers[request.role] ?? [giveUp()]));
  });
  const events = [];
  const options = { workspace: folderWith(files), model, baseUrl: server.origin, env, sandbox: false, ...more };
  options.onEvent = (event) => events.push(event);
  const remedies = () => events.filter(({ type }) => type === "request_refused").map(({ remedy }) => remedy);
  const last = () => JSON.stringify(server.requests.findLast(({ role }) => role === "worker").body);
  return { server, events, remedies, last, options, start: () => run({ goal: "Do the job.", ...options }) };
}

const AT_CLOUDS = [
  ["claude", "bedrock:us.anthropic.claude-sonnet-5-5"],
  ["claude", "vertex:claude-sonnet-5-5"],
  ["claude", "azure:claude-sonnet-5-5"],
  ["responses", "azure:gpt-5.4"],
  ["gemini", "vertex:gemini-3.8-flash"],
];

test.each([
  ["claude", "anthropic:claude-opus-5-5"],
  ["claude", "anthropic:claude-haiku-4-5"],
  ["responses", "openai:gpt-5.4"],
  ["gemini", "google:gemini-3.8-flash"],
  ["deepseek", "compatible:deepseek-v4-pro"],
  ["ollama", "ollama:qwen3:8b"],
  ...(EXHAUSTIVE ? AT_CLOUDS : []),
])("a %s server refuses nothing of %s in a run with a trim, a tall image and a union", async (dialect, model) => {
  const files = { ...notes, "tall.png": pngOfSize(40, 8100) };
  const replies = [[call("read_file", { path: "tall.png" })], ...reads];
  const { start, server, events } = await job(dialect, model, replies, { files, context: 16_000, tools: [either] });
  expect(await start()).toMatchObject({ outcome: "done" });
  expect(server.refused).toEqual([]);
  expect(events.map(({ type }) => type)).toContain("context_shrunk");
});

test("Claude's thinking goes back until its prefix changes, and what it thinks after that goes back again", async () => {
  const replies = [reads[0], reads[1], refusal("Your credit balance is too low."), reads[2]];
  const { start, server, options } = await job("claude", "anthropic:claude-opus-5-5", replies);
  expect(await start()).toMatchObject({ outcome: "paused" });
  expect(await resume({ ...options, allowNet: true })).toMatchObject({ outcome: "done" });
  const sent = server.requests.filter(({ role }) => role === "worker").map(({ body }) => JSON.stringify(body));
  expect(sent.map((body) => body.split('"signature"').length - 1)).toEqual([0, 1, 2, 0, 1]);
  expect(server.refused).toEqual([]);
});

test("a small balance at OpenRouter lowers the output limit, and the user is told once", async () => {
  const { start, remedies } = await job("openrouter", "openrouter:some/model", [reads[0]], { maxCost: 5 });
  expect(await start()).toMatchObject({ outcome: "done" });
  expect(remedies()).toEqual(["replies are limited to 18,000 tokens"]);
});

test("a limit on the number of tools leaves out the last of the optional ones", async () => {
  const names = Array.from({ length: 130 }, (_, n) => `srv__t${n}`);
  const tools = [...names, "finish"].map((name) => ({ name, description: "A tool.", parameters: { type: "object" } }));
  const words =
    "Invalid 'tools': array too long. Expected an array with maximum length 128, but got an array with length 131 instead.";
  const { model, requests } = await served([refusal(words), stream(delta({ content: "Hi." }), "[DONE]")]);
  await replyOf(model, { tools });
  expect(requests[1].body.tools.map((tool) => tool.function.name)).toEqual([...names.slice(0, 127), "finish"]);
});

test("an output limit is read from a range that has no space in it", async () => {
  const answers = [refusal("Range of max_tokens should be [1,8192]"), stream(delta({ content: "Hi." }), "[DONE]")];
  const { model, requests } = await served(answers);
  await replyOf(model, { maxOutputTokens: 32_000 });
  expect(requests[1].body.max_tokens).toBe(8192);
});

describe("a history that the server refuses", () => {
  const holding = (text, words) => (request) => JSON.stringify(request.body).includes(text) && words;
  const files = { ...notes, "bad.png": "\x89PNG\r\n", "good.png": pngOfSize(8, 8), "odd.txt": "A forbidden word." };
  files["bad.png"] = Buffer.from(files["bad.png"], "latin1");
  const read = (path) => [call("read_file", { path })];

  test("loses a damaged image, and keeps a good one", async () => {
    const { start, remedies, last } = await job(
      "claude",
      "anthropic:claude-opus-5-5",
      ["good.png", "bad.png", "1.txt"].map(read),
      { files },
    );
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the latest images are left out"]);
    expect(last()).toContain(files["good.png"].toString("base64"));
    expect(last()).toContain("held this image");
  });

  test("loses reasoning that cannot be decrypted", async () => {
    const veto = holding('"rs_2"', "The encrypted content for item rs_2 could not be verified.");
    const { start, remedies, last } = await job("responses", "openai:gpt-5.4", [reads[0], reads[1]], { veto });
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["earlier reasoning is left out"]);
    expect(last()).toMatch(/Note 1 says.*"rs_3".*"effort":"medium"|"effort":"medium".*Note 1 says.*"rs_3"/);
  });

  test("loses a result that a filter blocks, also after a resume", async () => {
    const replies = [reads[0], read("odd.txt"), reads[1], refusal("Pay.", 402)];
    const veto = holding("forbidden", "The prompt triggered our content management policy.");
    const { start, remedies, last, options } = await job("deepseek", "compatible:m", replies, { files, veto });
    expect(await start()).toMatchObject({ outcome: "paused" });
    expect(await resume(options)).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the latest results are withheld"]);
    expect(last()).toMatch(/Note 1 says.*is withheld.*Note 2 says/);
  });

  test("is given up whole when the model's own call is the cause", async () => {
    const veto = holding("forbidden", "No.");
    const { start, remedies } = await job("deepseek", "compatible:m", [read("forbidden.txt")], { veto });
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the turns so far are left out"]);
  });

  test("loses the files that its brief shows", async () => {
    const veto = (request) => request.subtask === "b" && holding("The text of out/a.md.", "No.")(request);
    const plan = { subtasks: [subtask("a"), subtask("b", { depends_on: ["a"] })] };
    const replies = [
      [write("out/a.md"), finish()],
      [write("out/b.md"), finish()],
    ];
    const { start, remedies, last } = await job("deepseek", "compatible:m", replies, { veto, plan });
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the files in its brief are withheld"]);
    expect(last()).toContain("The text of out/a.md is withheld");
  });

  test("loses the files that the auditor is shown", async () => {
    const veto = holding("of out/a.md.", "No.");
    const audited = (request) => request.role === "auditor" && veto(request);
    const { start, remedies } = await job("deepseek", "compatible:m", [], { veto: audited });
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the files in its brief are withheld"]);
  });

  test("loses an earlier worker's note, also when resumed on a server that refuses it", async () => {
    let isStrict = false;
    const veto = (request) => isStrict && holding("forbidden", "No.")(request);
    const plan = { subtasks: [subtask("a"), subtask("b", { depends_on: ["a"] })] };
    const replies = [
      [call("leave_note", { text: "A forbidden word." }), write("out/a.md"), finish()],
      reads[0],
      refusal("Pay.", 402),
      [write("out/b.md"), finish()],
    ];
    const { start, remedies, last, options } = await job("deepseek", "compatible:m", replies, { veto, plan });
    expect(await start()).toMatchObject({ outcome: "paused" });
    isStrict = true;
    delete options.plan;
    expect(await resume(options)).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual([
      "the accounts of earlier work in its brief are withheld, and the turns so far left out",
    ]);
    expect(last()).toContain("The text of out/a.md.");
  });

  test("fails the review of a file that the reviewer could not be shown", async () => {
    const veto = (request) => request.role === "reviewer" && holding("of out/a.md.", "No.")(request);
    const plan = { subtasks: [subtask("a", { checks: [{ kind: "review", path: "out/a.md", criteria: "Clear." }] })] };
    const replies = [[write("out/a.md"), finish()], [giveUp()]];
    const { start, last } = await job("deepseek", "compatible:m", replies, { veto, plan });
    expect(await start()).toMatchObject({ outcome: "unfinished" });
    expect(last()).toContain("refuses this file's text");
  });

  test("loses a result that OpenRouter's moderation answers with a 403", async () => {
    const veto = holding(
      "forbidden",
      refusal('m requires moderation on OpenRouter. Your input was flagged for "x".', 403),
    );
    const { start, remedies } = await job("deepseek", "openrouter:some/m", [read("odd.txt")], { files, veto });
    expect(await start()).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual(["the latest results are withheld"]);
  });

  test("stays whole when it is not the cause", async () => {
    let disabled = true;
    const veto = ({ turn }) =>
      disabled && (turn > 0 || server.requests.length > 2) && "This organization has been disabled.";
    const { start, server, remedies, last, options } = await job("deepseek", "compatible:m", [reads[0]], { veto });
    await expect(start()).resolves.toMatchObject({ outcome: "misconfigured" });
    disabled = false;
    expect(await resume(options)).toMatchObject({ outcome: "done" });
    expect(remedies()).toEqual([]);
    expect(last().split("Note 1 says").length).toBe(401);
  });
});

test("the command takes an effort for each role and an output limit, and states a price that is a bound", async () => {
  const { server, options } = await job("claude", "", []);
  const flags = [
    "--effort",
    "low",
    "--planner-effort",
    "max",
    "--auditor-effort",
    "high",
    "--max-output",
    "9k",
    "--max-cost",
    "5",
  ];
  const args = ["run", "Do the job.", "-m", "anthropic:claude-opus-9", "--base-url", server.url, ...flags];
  const { code, stdout, stderr } = await milepost(args, { cwd: options.workspace, env });
  expect(code).toBe(0);
  expect(stderr).toMatch(/claude-opus-9 is not in the price table.*upper bound.*\$5\.00 in and \$25\.00 out/);
  expect(stdout + stderr).toContain("at most $");
  expect(server.requests.map(({ body }) => [body.output_config.effort, body.max_tokens])).toEqual([
    ["max", 9000],
    ["low", 9000],
    ["high", 9000],
  ]);
});
