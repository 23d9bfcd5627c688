import { chmodSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { milepost } from "../support/milepost.ts";
import { agentBench, calls } from "./support.ts";

sampleThisFile();

test("a missing agent gets its cure from run and doctor, and a program in the workspace is not taken for it", async () => {
  const cwd = folderWith({ "bin/codex-acp": "#!/bin/sh\ntouch ran\n" });
  chmodSync(join(cwd, "bin/codex-acp"), 0o755);
  const options = { cwd, env: { PATH: join(cwd, "bin") } };
  const cure = expect.stringContaining("npm install -g @agentclientprotocol/codex-acp");
  expect(await milepost(["run", "Go", "-m", "agent:codex"], options)).toMatchObject({ code: 2, stderr: cure });
  expect(await milepost(["doctor", "-m", "agent:codex"], options)).toMatchObject({ code: 1, stdout: cure });
  expect(readdirSync(cwd)).toEqual(["bin"]);
});

test.each(["agent:nobody", "agent:", "agent:constructor"])(
  "%s is answered with the agents that there are",
  async (name) => {
    const ran = await milepost(["run", "Go", "-m", name]);
    expect(ran).toMatchObject({ code: 2, stderr: expect.stringContaining("claude, codex, opencode, gemini, pi") });
  },
);

test.each([
  [{ signedOut: true }, "agent:stand-in is not signed in"],
  [{ version: 9 }, "speaks only version 9"],
])("an agent that is %o gets one message, from run and doctor", async (traits, message) => {
  const job = await agentBench({ traits });
  const { code, stderr } = await job.run();
  expect([code, stderr.split(message).length - 1]).toEqual([2, 1]);
  expect(await job.command("doctor", "-m", "agent:stand-in")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(message),
  });
});

test("doctor has an agent call a tool", async () => {
  const job = await agentBench({ other: () => [calls("check_in")] });
  expect((await job.command("doctor", "-m", "agent:stand-in")).stdout).toMatch(
    /ok +model .* It called Milepost's tool/,
  );
});

test("a workspace can add or choose an agent only once it is trusted, and until it changes", async () => {
  const job = await agentBench();
  const file = join(job.root, "milepost.yaml");
  writeFileSync(file, JSON.stringify({ "worker-model": "agent:theirs", agents: { theirs: job.agent } }));
  const untrusted = await job.run("-m", "agent:theirs");
  expect(untrusted).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Ignored .*: worker-model, agents\.[\s\S]*no agent "theirs"/),
  });
  expect((await job.command("trust")).stdout).toContain("stand-in.mjs");
  expect(await job.run()).toMatchObject({ code: 0, stderr: expect.stringContaining("worker agent:theirs") });
  writeFileSync(file, JSON.stringify({ agents: { theirs: { ...job.agent, args: ["-v"] } } }));
  expect((await job.run("-m", "agent:theirs")).stderr).toContain('no agent "theirs"');
});

test.each([
  [{ mine: { comand: "x" } }, "comand"],
  [{ mine: { args: ["x"] } }, "has no command"],
  [{ mine: { command: "sh", env: { KEY: "$" + "{UNSET}" } } }, "needs the variable UNSET"],
])("the entry %j is refused with its cause", async (agents, cause) => {
  const job = await agentBench();
  job.setAgents(agents);
  expect(await job.run("-m", "agent:mine")).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
});
