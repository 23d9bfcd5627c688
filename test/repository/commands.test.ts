import { expect, test } from "vitest";
import { shell } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, gate, honest, milepost, subtask, textOf, until, write } from "../support/milepost.ts";
import { command } from "./support.ts";

sampleThisFile();

const SERVER = `require("http").createServer((_, reply) => { console.log("asked"); reply.end("pong") })
  .listen(8123, "127.0.0.1", () => console.log("listening"))`;
const PROBE = `node -e 'fetch("http://127.0.0.1:8123").then((reply) => reply.text()).then(console.log)'`;
const serve = call("shell", { command: "node server.cjs", background: true });
const awaitServer = shell(`until ${PROBE} 2>/dev/null; do sleep 0.1; done`);
const resultsOf = (run) =>
  run.journal().flatMap(({ type, result }) => (type === "call_finished" ? [result.output] : []));

test("a background server is reached by its subtask's commands and checks, also at the end, and by no other", async () => {
  const run = await bench({
    files: { "server.cjs": SERVER },
    plan: [subtask("a", { checks: [command(PROBE)] }), subtask("b", { depends_on: ["a"] })],
    worker: (request) =>
      request.subtask === "a"
        ? [serve, awaitServer, call("background_process", { id: 1 }), ...honest(request)]
        : [shell(`${PROBE} 2>/dev/null || echo unreachable`), ...honest(request)],
  });
  expect((await run.run()).code).toBe(0);
  const results = resultsOf(run).join("\n");
  expect(results).toMatch(/pong[\s\S]*asked\n\[Background process 1 is running.\][\s\S]*unreachable/);
  expect((await run.command("verify")).code).toBe(0);
});

test("the final pass runs a shared command once, though one of its subtasks has a server", async () => {
  const counted = command("echo ran >> ran.log");
  const run = await bench({
    files: { "server.cjs": SERVER },
    plan: [subtask("a", { checks: [command(PROBE), counted] }), subtask("b", { depends_on: ["a"], checks: [counted] })],
    worker: (request) => [...(request.subtask === "a" ? [serve, awaitServer] : []), ...honest(request)],
  });
  const { code, stderr } = await run.run(["--check", counted.run, PROBE]);
  expect(code).toBe(0);
  expect(run.read("ran.log")).toBe("ran\n".repeat(2 + 1));
  expect(stderr.match(/Final checks: node/g)).toHaveLength(1);
});

test("a check of a server that later work has broken fails at the end, even one that passes without it", async () => {
  const run = await bench({
    files: { "server.cjs": SERVER },
    plan: [subtask("a", { checks: [command(`! ${PROBE} | grep oops`)] }), subtask("b", { depends_on: ["a"] })],
    worker: (request) => [
      ...(request.subtask === "a" ? [serve, awaitServer] : [write("server.cjs", "missing()")]),
      ...honest(request),
    ],
  });
  expect((await run.run()).code).toBe(1);
  expect(run.read("subtasks/subtask_01_a.md")).toContain("missing is not defined");
});

test("a process can be stopped, a command has its own time limit, and a process is gone after a resume", async () => {
  const held = gate();
  const turns = [
    [
      serve,
      serve,
      call("background_process", { id: 2, stop: true }),
      call("shell", { command: "sleep 600", timeout: 0.2 }),
    ],
    [call("background_process", { id: 1 }), call("background_process", { id: 7 })],
  ];
  const run = await bench({
    files: { "server.cjs": "setInterval(() => {}, 1000); console.log('up')" },
    plan: [subtask("a")],
    async worker(request) {
      if (request.turn === 1) await held.opened;
      return turns[request.turn] ?? honest(request);
    },
  });
  const { child, ended } = run.start();
  await until(() => run.asked("worker").length === 2);
  await (child.kill("SIGKILL") && ended);
  held.open();
  const { code, stderr } = await run.command("resume");
  expect(code).toBe(0);
  expect(stderr).toContain("background process 1 is gone");
  const told = textOf(run.asked("worker").at(-1));
  for (const text of ["process 2 is stopped", "Stopped at the time limit", "Process 1 is gone", "no process 7"])
    expect(told).toContain(text);
  expect(told.match(/Your background process \d/g)).toEqual(["Your background process 1"]);
});

test("--env reaches commands and checks, is not stored, and is asked for again by a later command", async () => {
  const run = await bench({
    files: { "milepost.yaml": `check: test -n "$DB_URL" && test -n "$REGION"\n` },
    plan: [subtask("a")],
    worker: (request) => [shell("echo $DB_URL $REGION"), ...honest(request)],
  });
  const env = { REGION: "north-of-here", DB_URL: "the real one" };
  expect((await run.run(["--env", "DB_URL=db://u:p=w@host", "REGION"], { env })).code).toBe(0);
  expect(resultsOf(run)[1]).toContain("[hidden DB_URL] [hidden REGION]");
  expect(run.read(".milepost/runs/0001/journal.jsonl")).not.toMatch(/p=w@host|north-of-here/);
  expect(run.read("final_report.md")).toContain("test -n");
  const verify = (...flags) => milepost(["verify", ...flags], { cwd: run.root, env });
  expect(await verify()).toMatchObject({ code: 2, stderr: expect.stringContaining("Give --env DB_URL=VALUE again") });
  expect((await verify("--env", "DB_URL=other")).code).toBe(0);
  expect(await run.run(["--env", "UNSET"])).toMatchObject({ code: 2, stderr: expect.stringContaining("not set") });
});

test("a secret that a command writes to a file reaches neither the model nor the journal, and stays in the file", async () => {
  const run = await bench({
    plan: [subtask("a")],
    worker: (request) =>
      [
        [shell("echo $DB_URL $APP_TOKEN $MODE > settings"), call("read_file", { path: "settings" })],
        [write("settings", "[hidden MODE] [hidden DB_URL]\n"), ...honest(request)],
      ][request.turn],
  });
  const variables = ["DB_URL=db://me:hunter@host", "APP_TOKEN=sesame-42", "MODE=production"];
  expect((await run.run(["--env", ...variables])).code).toBe(0);
  expect(textOf(run.asked("worker")[1])).toContain("[hidden DB_URL] [hidden APP_TOKEN] production");
  expect(run.read(".milepost/runs/0001/journal.jsonl")).not.toMatch(/hunter|sesame/);
  expect(run.read("settings")).toBe("production db://me:hunter@host\n");
});

test("a check that fails for want of a variable names the flag, and a workspace cannot pass one", async () => {
  const run = await bench({
    files: { "milepost.yaml": "env: [DB_URL]\n" },
    plan: [subtask("a", { checks: [command(`python3 -c 'import os; os.environ["DB_" + "URL"]'`)] })],
  });
  const { code, stderr } = await run.run(["--attempts", "1"], { env: { DB_URL: "x" } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/Ignored in .*: env\.[\s\S]*Warning: .*--env DB_URL\./);
});

test("a command that several subtasks check runs once in the final pass, which is shown", async () => {
  const checks = [command("echo ran >> ran.log")];
  const run = await bench({ plan: ["a", "b", "c"].map((id) => subtask(id, { checks })) });
  const { stderr } = await run.run(["--check", checks[0].run]);
  expect(run.read("ran.log")).toBe("ran\n".repeat(3 + 1));
  expect(stderr.match(/Final checks: echo ran/g)).toHaveLength(1);
});

const suite = [command("! grep -rq broken out")];
const hasEntry = (run, type) => run.journal().some((entry) => entry.type === type);

test("a check that fails on a sibling's half-written work is tried again after it, at no cost", async () => {
  const run = await bench({
    plan: [subtask("a", { checks: suite }), subtask("b", { checks: suite })],
    async worker(request) {
      if (request.subtask === "a") await until(() => run.has("out/b.md"));
      else if (request.turn === 0) return [write("out/b.md", "Still broken.")];
      else await until(() => hasEntry(run, "checks_deferred"));
      return honest(request);
    },
  });
  expect((await run.run(["--attempts", "1"])).code).toBe(0);
  expect(run.asked("worker", "a")).toHaveLength(1);
});

test("where a sibling fails the same check, the one that waited hears of it too, and can mend it", async () => {
  const run = await bench({
    plan: [subtask("a", { checks: suite }), subtask("b", { checks: suite })],
    async worker(request) {
      if (request.subtask === "a" && request.turn === 0) return [write("out/a.md", "It is broken."), finish()];
      await until(() => hasEntry(run, "checks_deferred"));
      return honest(request);
    },
  });
  expect((await run.run(["--attempts", "2"])).code).toBe(0);
  expect(textOf(run.asked("worker", "a")[1])).toContain("costs no attempt");
});
