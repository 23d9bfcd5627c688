// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the settings use this syntax for variables
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { UsageError } from "../../src/errors.ts";
import { claimName, connectMcp } from "../../src/tools/mcp/connect.ts";
import { filterTools, mcpServersSchema } from "../../src/tools/mcp/settings.ts";
import { folderWith } from "../support/folders.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

const node = process.execPath;
const serverFile = (name) =>
  join(import.meta.dirname, `../../node_modules/@modelcontextprotocol/${name}/dist/index.js`);
const [EVERYTHING, FILESYSTEM] = ["server-everything", "server-filesystem"].map(serverFile);

async function connect(servers, { cwd = folderWith(), env = {} } = {}) {
  const mcp = await connectMcp(mcpServersSchema.parse(servers), { cwd, env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => mcp.close());
  const call = (name, input, overrides) =>
    mcp.tools.find((tool) => tool.name === name).run(input, toolContext(workspaceWith(), overrides));
  return { ...mcp, call };
}

test("real servers give their tools in a stable order, with text, images and errors, and inherit no key", async () => {
  const cwd = folderWith({ "a.txt": "hello" });
  const { tools, call } = await connect(
    {
      "my files": { command: node, args: [FILESYSTEM, "${FOLDER:-.}"] },
      all: { command: node, args: [EVERYTHING], env: { GIVEN: "${TOKEN}", NUMBER: 1 } },
      off: { command: "never-started", disabled: true },
    },
    { cwd, env: { TOKEN: "passed-on", OPENAI_API_KEY: "model-key" } },
  );
  const names = tools.map(({ name }) => name);
  expect(names).toEqual(names.toSorted());
  expect(tools.some(({ repeatable }) => repeatable)).toBe(false);
  expect(await call("my_files__read_text_file", { path: join(cwd, "a.txt") })).toEqual({ output: "hello" });
  expect(await call("my_files__read_text_file", { path: join(cwd, "b.txt") })).toMatchObject({ failed: true });
  expect((await call("all__get-tiny-image", {}, { seesImages: true })).images[0].mediaType).toBe("image/png");
  expect((await call("all__get-tiny-image", {})).images).toBeUndefined();
  const { output } = await call("all__get-env", {});
  expect(output).toContain("passed-on");
  expect(output).not.toContain("model-key");
});

test.each([
  ["streamableHttp", "mcp"],
  ["sse", "sse"],
])("a server is reached over %s", async (transport, path) => {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const server = spawn(node, [EVERYTHING, transport], { env: { PORT: String(port) } });
  onTestFinished(() => server.kill("SIGKILL"));
  for await (const said of server.stderr.iterator({ destroyOnReturn: false })) if (`${said}`.includes("port")) break;
  const { call } = await connect({ web: { url: `http://127.0.0.1:\${PORT}/${path}` } }, { env: { PORT: `${port}` } });
  expect((await call("web__echo", { message: "hi" })).output).toContain("hi");
});

test("closing ends what a server's launcher started, and later calls say so", async () => {
  const cwd = folderWith();
  const launcher = `echo a banner; exec 9> held; flock 9; sleep 600 & "$0" "$1" .; wait`;
  const { close, call } = await connect(
    { files: { command: "sh", args: ["-c", launcher, node, FILESYSTEM] } },
    { cwd },
  );
  await close();
  expect(execFileSync("flock", ["-w", "30", "held", "echo", "free"], { cwd }).toString()).toBe("free\n");
  await expect(call("files__list_allowed_directories", {})).rejects.toThrow('"files" failed');
});

test.each([
  [{ command: "no-such-program" }, "(no-such-program) or its folder was not found"],
  [{ command: join(import.meta.dirname, "mcp.test.ts") }, "or may not be used"],
  [{ command: "sh", args: ["-c", "echo bad option >&2; exit 1"] }, "It said: bad option"],
  [{ url: "${UNSET}" }, "the variable UNSET"],
  [{ url: "not a url" }, "Invalid URL"],
])("a server that does not start is named, with the cause: %j", async (broken, cause) => {
  const error = await connect({ broken }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain('"broken"');
  expect(error.message).toContain(cause);
});

test("a server of the current revision is filtered, and its structured results are shown once", async () => {
  const stock = { command: node, args: [join(import.meta.dirname, "../support/mcp-server.mjs")] };
  const { tools, call } = await connect({ stock: { ...stock, includeTools: "get_*", excludeTools: ["get_secret"] } });
  expect(tools.map(({ name }) => name)).toEqual(["stock__get_count", "stock__get_twice"]);
  expect((await call("stock__get_count", {})).output).toBe('Counted.\n{"count":7}');
  expect((await call("stock__get_twice", {})).output).toBe('{ "count": 7 }');
});

test("a filter that lets nothing through names the tools that there are", () => {
  expect(() => filterTools([{ name: "a.b" }], { includeTools: ["a_b"] })).toThrow("which are a.b");
});

test("a server needs a command or a url", () => {
  expect(() => mcpServersSchema.parse({ a: { args: [] } })).toThrow("either a command or a url");
});

test("names are safe for every provider, and unique", () => {
  const taken = new Set();
  for (const tool of ["a.b", "a/b", "x".repeat(80), "x".repeat(81), "読む"]) {
    expect(claimName("1 server", tool, taken)).toMatch(/^[a-zA-Z_][\w-]{0,63}$/);
  }
  expect(taken.size).toBe(5);
});
