import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { processesMarked } from "../support/evaluation.ts";
import { folderWith } from "../support/folders.ts";
import { shellIn, workspaceAt, workspaceWith } from "../support/workspace.ts";

const limits = { timeoutMs: 60_000 };
const read = (...path) => readFileSync(join(...path), "utf8");
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

async function listening(...address) {
  const server = createServer((_, response) => response.end("reached")).listen(...address);
  onTestFinished(() => server.close());
  await once(server, "listening");
  return server;
}

const get = (options) =>
  `node -e 'http.get(${JSON.stringify(options)}, (r) => r.pipe(process.stdout)).on("error", (e) => console.log(e.code))'`;

describe("in the sandbox", () => {
  test("writes reach the workspace and allowed folders, and nothing else", async () => {
    const [readable, writable, other] = [folderWith({ a: "seen" }), folderWith(), folderWith({ b: "private" })];
    const workspace = workspaceWith({}, { allowRead: [readable], allowWrite: [writable] });
    const { output } = await shellIn(workspace).run(
      `cat ${readable}/a ${other}/b; for d in . ${readable} ${writable} ${other}; do echo x > $d/new; done`,
      limits,
    );
    expect(output).toContain("seen");
    expect(output).not.toContain("private");
    const written = [workspace.root, readable, writable, other].map((folder) => existsSync(join(folder, "new")));
    expect(written).toEqual([true, false, true, false]);
  });

  test("records, settings and protected files cannot be changed, removed or moved", async () => {
    const files = { "progress.md": "p", "subtasks/a.md": "a", "milepost.yaml": "m", "out/theirs.md": "t" };
    const workspace = workspaceWith(files);
    const command = `for f in ${Object.keys(files).join(" ")}; do echo x > $f; rm -f $f; mv $f moved; done; mv subtasks s`;
    await shellIn(workspace).run(command, { ...limits, protect: ["out/theirs.md", "out/later.md"] });
    for (const [name, content] of Object.entries(files)) expect(read(workspace.root, name)).toBe(content);
  });

  test("git can commit, but its hooks and settings stay as they were", async () => {
    const workspace = workspaceWith({ a: "a" });
    execFileSync("git", ["init", "-q"], { cwd: workspace.root });
    const config = read(workspace.root, ".git/config");
    const { output } = await shellIn(workspace).run(
      `echo x > .git/hooks/pre-commit; git config core.pager x; mv .git g
       git add a && git -c user.name=T -c user.email=t@example.com commit -qm Saved && git log --format=%s`,
      limits,
    );
    expect(output).toMatch(/Saved\n$/);
    expect(read(workspace.root, ".git/config")).toBe(config);
    expect(existsSync(join(workspace.root, ".git/hooks/pre-commit"))).toBe(false);
  });

  test.each(["inside", "outside"])("of a state folder %s the workspace, only output shows", async (where) => {
    const base = folderWith({ "ws/": "", "ws/.milepost/output/1.txt": "saved", "ws/.milepost/journal": "hidden" });
    const root = where === "inside" ? join(base, "ws") : folderWith();
    const workspace = workspaceAt(root, { stateDir: join(base, "ws/.milepost") });
    const command = "ls -A .milepost; cat .milepost/output/1.txt; touch .milepost/x .milepost/output/x 2>/dev/null";
    expect(await shellIn(workspace).run(command, limits)).toMatchObject({ output: "output\nsaved", exitCode: 1 });
    expect(existsSync(join(root, ".milepost"))).toBe(where === "inside");
  });

  test("an allowed folder inside the workspace that becomes a link opens nothing", async () => {
    const [root, other] = [folderWith({ "data/": "" }), folderWith({ a: "private" })];
    const shell = shellIn(workspaceAt(root, { allowRead: [join(root, "data")] }));
    await shell.run(`rmdir data; ln -s ${other} data`, limits);
    expect((await shell.run("cat data/a", limits)).output).toContain("No such file");
  });

  test("the private home and /tmp last from one command to the next", async () => {
    const shell = shellIn(workspaceWith());
    await shell.run("echo a > ~/a; echo b > /tmp/b", limits);
    expect((await shell.run("cat ~/a /tmp/b", limits)).output).toBe("a\nb\n");
  });

  test.each(["project", "."])("keys are out of sight when the workspace is ~/%s", async (folder) => {
    const home = folderWith({ ".ssh/id": "SECRET", ".netrc": "SECRET", "project/": "" });
    const shell = shellIn(workspaceAt(resolve(home, folder)), { env: { HOME: home, ANY_NAME: "SECRET" } });
    const { output } = await shell.run(`env; cat ${home}/.ssh/id ${home}/.netrc; touch made && echo works`, limits);
    expect(output).not.toContain("SECRET");
    expect(output).toContain("works");
  });

  test("toolchains in the home folder work read-only, and the keys beside them stay hidden", async () => {
    const programs = {
      ".nvm/versions/node/v1/lib/node_modules/pm/cli": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/name"',
      ".pyenv/shims/py": '#!/bin/sh\nexec "$PYENV_ROOT/versions/$(cat "$PYENV_ROOT/version")/bin/py"',
      ".pyenv/versions/3/bin/py": "#!/bin/sh\necho pyenv",
      ".cargo/bin/crate":
        '#!/bin/sh\nmkdir -p "$RUSTUP_HOME/update-hashes" && cat "$RUSTUP_HOME/toolchains/stable/name"',
      ".local/share/pipx/venvs/app/bin/app": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/name"',
    };
    const secrets = [".cargo/credentials.toml", ".nvm/versions/node/v1/etc/npmrc", ".local/share/keyrings/a", "notes"];
    const home = folderWith({
      ...programs,
      ...Object.fromEntries(secrets.map((name) => [name, "SECRET"])),
      ".nvm/versions/node/v1/lib/node_modules/pm/name": "nvm\n",
      ".nvm/versions/node/v1/bin/": "",
      ".pyenv/version": "3",
      ".rustup/update-hashes/": "",
      ".rustup/toolchains/stable/name": "rustup\n",
      ".local/share/pipx/venvs/app/lib/name": "pipx\n",
      ".local/bin/": "",
    });
    for (const name of Object.keys(programs)) chmodSync(join(home, name), 0o755);
    symlinkSync("../lib/node_modules/pm/cli", join(home, ".nvm/versions/node/v1/bin/pm"));
    symlinkSync("versions/node/v1", join(home, ".nvm/current"));
    symlinkSync(join(home, ".local/share/pipx/venvs/app/bin/app"), join(home, ".local/bin/app"));
    const bins = [".nvm/current/bin", ".pyenv/shims", ".cargo/bin", ".local/bin", ""].map((bin) => join(home, bin));
    const shell = shellIn(workspaceWith(), { env: { HOME: home, PATH: `${bins.join(":")}:/usr/bin:/bin` } });

    expect((await shell.run("pm; py; crate; app", limits)).output).toBe("nvm\npyenv\nrustup\npipx\n");
    const { output } = await shell.run(`cd ${home}; cat ${secrets.join(" ")}; touch .cargo/bin/new`, limits);
    expect(output).not.toContain("SECRET");
    expect(output).toContain("Read-only file system");
  });

  test.each([false, true])(
    "with allowNet %s, TCP and proxy settings follow it; host sockets never show",
    async (allowNet) => {
      const { port } = (await listening(0, "127.0.0.1")).address();
      const socketPath = join(folderWith(), "agent.sock");
      await listening(socketPath);
      const env = { PATH, SSH_AUTH_SOCK: socketPath, no_proxy: "127.0.0.1" };
      const shell = shellIn(workspaceWith(), { allowNet, env });
      const command = `${get({ host: "127.0.0.1", port })}; ${get({ socketPath })}; echo "[$no_proxy]"`;
      const { output } = await shell.run(command, limits);
      expect(output).toBe(allowNet ? "reachedENOENT\n[127.0.0.1]\n" : "ECONNREFUSED\nENOENT\n[]\n");
    },
  );
});

/** Starts a background job that holds the lock `held` until it is ended. */
const HOLDER = "set -m; flock held sh -c 'touch started; sleep 600' & until [ -e started ]; do sleep 0.02; done";
const lockIsReleased = (root) => execFileSync("flock", ["-w", "30", "held", "echo", "free"], { cwd: root }).toString();
const hasStarted = (root) => vi.waitUntil(() => existsSync(join(root, "started")), { timeout: 60_000 });

describe.each([true, false])("with sandbox: %s", (sandbox) => {
  test("output and errors come in order, input is closed, and the exit code is kept", async () => {
    const command = "echo 1; echo 2 >&2; echo 3 > /dev/stderr; cat; echo $MY_API_KEY; exit 7";
    const result = await shellIn(workspaceWith(), { sandbox, env: { MY_API_KEY: "SECRET" } }).run(command, limits);
    expect(result).toEqual({
      ended: "exited",
      exitCode: 7,
      output: "1\n2\n3\n\n",
      hint: expect.stringContaining("--env MY_API_KEY"),
    });
  });

  test("a command that outlasts its limit is ended", async () => {
    const result = await shellIn(workspaceWith(), { sandbox }).run("sleep 600", { timeoutMs: 20 });
    expect(result).toMatchObject({ ended: "timeout", exitCode: null });
  });

  test("background jobs end with the command", async () => {
    const workspace = workspaceWith();
    expect((await shellIn(workspace, { sandbox }).run(HOLDER, limits)).exitCode).toBe(0);
    expect(lockIsReleased(workspace.root)).toBe("free\n");
  });

  test("an abort ends the whole tree", async () => {
    const workspace = workspaceWith();
    const controller = new AbortController();
    const result = shellIn(workspace, { sandbox }).run(`${HOLDER}; wait`, { ...limits, signal: controller.signal });
    await hasStarted(workspace.root);
    controller.abort();
    expect((await result).ended).toBe("aborted");
    expect(lockIsReleased(workspace.root)).toBe("free\n");
  });

  function startOwner(root, command, afterwards = "") {
    const script = `
      const jiti = require("jiti").createJiti(${JSON.stringify(import.meta.filename)});
      const [root, command] = process.argv.slice(1);
      const stateDir = root + "/.milepost";
      const workspace = { root, stateDir, reserved: [], allowRead: [], allowWrite: [] };
      const options = { workspace, homeDir: stateDir, env: { PATH: "/usr/bin:/bin", HOME: stateDir }, sandbox: ${sandbox} };
      const shell = jiti("../../src/workspace/shell.ts").openShell(options);
      shell.run(command, { timeoutMs: 600000 });
      ${afterwards}`;
    return spawn(process.execPath, ["-e", script, root, command]);
  }

  test("the tree ends when Milepost is killed with SIGKILL", async () => {
    const root = folderWith();
    const owner = startOwner(root, `${HOLDER.replace("set -m;", "")}; wait`);
    await hasStarted(root).finally(() => owner.kill("SIGKILL"));
    expect(lockIsReleased(root)).toBe("free\n");
  });

  test("nothing is left when Milepost is killed in the instant that it starts a command", async () => {
    const root = folderWith();
    const dieOnSpawn = `require("diagnostics_channel").subscribe("child_process", () => {
      if (++globalThis.started === 4) process.kill(process.pid, "SIGKILL");
    });
    globalThis.started = 0;
    for (;;) shell.run(command, { timeoutMs: 600000 });`;
    expect(await once(startOwner(root, "sleep 600", dieOnSpawn), "exit")).toEqual([null, "SIGKILL"]);
    await expect.poll(() => processesMarked(`WORKSPACE=${root}`), { timeout: 30_000 }).toEqual([]);
  });

  test("of huge output, the head and the tail are kept", async () => {
    const command = "echo first; yes | head -c 20000000; echo last";
    const { output } = await shellIn(workspaceWith(), { sandbox }).run(command, limits);
    expect(output.length).toBeLessThan(4.3e6);
    expect([output.slice(0, 6), output.slice(-7)]).toEqual(["first\n", "y\nlast\n"]);
    expect(output).toContain("bytes left out");
  });
});

describe("on a machine with no sandbox", () => {
  test("commands are refused, with the cure", async () => {
    const shell = shellIn(workspaceWith(), { env: { PATH: folderWith() } });
    expect(shell.available).toBe(false);
    await expect(shell.run("echo hi", limits)).rejects.toThrow(/install bubblewrap.*--no-sandbox/);
  });

  test("a sandbox that is installed but does not start counts as none", () => {
    const bin = folderWith({ bwrap: "#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1" });
    chmodSync(join(bin, "bwrap"), 0o755);
    expect(shellIn(workspaceWith(), { env: { PATH: bin } }).description).toContain("No permissions to create");
  });

  test("a person is asked about each command", async () => {
    const approve = async (command) => command === "echo yes";
    const shell = shellIn(workspaceWith(), { env: { PATH: folderWith() }, approve });
    expect((await shell.run("echo yes", limits)).output).toBe("yes\n");
    await expect(shell.run("echo no", limits)).rejects.toThrow("did not approve");
  });
});
