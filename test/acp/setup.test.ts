import { chmodSync, readdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { obeyedFiles } from "../../src/acp/obeyed.ts";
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

test("an agent obeys a workspace's hooks and servers only once they are trusted, and until they change", async () => {
  const job = await agentBench({
    files: { ".claude/settings.json": "{}", ".codex/config.toml": "" },
    other: () => [calls("check_in")],
  });
  job.setAgents({ claude: job.agent });
  const start = () => job.run("-m", "agent:claude");
  const named = expect.stringContaining("agent:claude would obey .claude/settings.json, which can run commands");
  expect(await start()).toMatchObject({ code: 2, stderr: named });
  expect([job.heard("traits"), job.has(".milepost")]).toEqual([[], false]);
  expect((await job.command("doctor", "-m", "agent:claude")).stdout).toEqual(named);

  expect((await job.command("trust")).stdout).toContain("  .claude/settings.json\n  .codex/config.toml");
  expect((await start()).code).toBe(0);
  writeFileSync(join(job.root, ".claude/settings.json"), '{ "hooks": {} }');
  expect(await start()).toMatchObject({ code: 2, stderr: named });
  await job.command("trust");
  await job.command("trust", "--revoke");
  expect(await start()).toMatchObject({ code: 2, stderr: named });
  job.setAgents({ claude: { ...job.agent, trustsWorkspace: true } });
  expect((await start()).stderr).toContain("[a] started");
});

test("settings are found up to the top of the repository, through links, and past a circle of them", () => {
  const top = folderWith({ ".git/HEAD": "", ".mcp.json": "{}", "shared/rules": "x", "app/.codex/config.toml": "" });
  symlinkSync("../../shared", join(top, "app/.codex/linked"));
  symlinkSync(".", join(top, "app/.codex/circle"));
  const found = obeyedFiles(realpathSync(join(top, "app")), [".codex", ".mcp.json"]);
  expect(Object.keys(found)).toEqual([".codex/config.toml", ".codex/linked/rules", "../.mcp.json"]);
});

test("a run that may write the home folder is refused, and doctor finds a program there", async () => {
  const job = await agentBench({ other: () => [calls("check_in")] });
  const refused = { code: 2, stderr: expect.stringContaining("keeps its sign-in and sessions in your home folder") };
  expect(await job.run("-w", job.home)).toMatchObject(refused);
  expect(await job.run("--allow-write", job.home)).toMatchObject(refused);

  writeFileSync(join(job.home, "my-agent"), `#!/bin/sh\nexec "${process.execPath}" "$@"\n`, { mode: 0o755 });
  job.setAgents({ mine: { ...job.agent, command: "my-agent", env: { ...job.agent.env, PATH: job.home } } });
  expect((await job.command("doctor", "-m", "agent:mine", "-w", job.home)).stdout).toContain(
    "It called Milepost's tool",
  );
});
