import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { allowsHost, parseHostEntry } from "../../src/text/hosts.ts";
import { runOf, shell } from "../changes/support.ts";
import { call, milepost, textOf } from "../support/milepost.ts";
import { shellIn, workspaceWith } from "../support/workspace.ts";

/** A loopback server that notes what it is asked. `/to/PORT` redirects to that port. */
async function server() {
  const asked = [];
  const listener = createServer((request, response) => {
    asked.push(request);
    const [, port] = /^\/to\/(\d+)/.exec(request.url) ?? [];
    if (port) response.writeHead(302, { location: `http://127.0.0.1:${port}/` }).end();
    else request.pipe(response.setHeader("content-type", "text/plain").on("pipe", () => response.write("Reached.")));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => listener.close());
  await once(listener, "listening");
  const { port } = listener.address();
  return { listener, asked, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

test("commands and fetch_url reach an allowed host and no other, directly or by a redirect", async () => {
  const [allowed, other] = [await server(), await server()];
  const urls = [allowed.url, other.url, `${allowed.url}/to/${other.port}`];
  const run = await runOf({}, [
    ...urls.map((url) => call("fetch_url", { url })),
    ...urls.map((url) => shell(`curl -sSfL ${url}`)),
    shell(`curl -sSf --proxytunnel -d Sent. ${allowed.url}; exit 7`),
    shell(`curl -sSf --proxytunnel ${other.url}`),
    shell(`curl -sSf --noproxy '*' ${allowed.url}`),
  ]);
  const { code, stderr } = await run.run(["--allow-net", "--allow-host", allowed.host, "example.invalid"]);

  expect([code, stderr]).toEqual([0, expect.stringContaining(`network only to ${allowed.host}, example.invalid`)]);
  const outputs = run
    .asked("worker")[1]
    .body.messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
  const [reached, refused] = [/^Reached\./, new RegExp(`${other.host} may not be reached`)];
  const expected = [
    reached,
    refused,
    refused,
    reached,
    refused,
    refused,
    /^Reached.Sent.\n\[Exit code 7/,
    refused,
    /onnect/,
  ];
  expect(outputs).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(other.asked).toEqual([]);
  expect(textOf(run.asked("worker")[0])).toContain(`The network reaches only ${allowed.host}`);
});

test("an allowed host is reached through the user's own proxy, whose password the command does not get", async () => {
  const theirs = await server();
  theirs.listener.on("connect", (request, socket) => {
    theirs.asked.push(request);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    theirs.listener.emit("connection", socket);
  });
  const address = `http://me:secret@${theirs.host}`;
  const hostRules = { hosts: ["*.site.invalid"], upstream: () => address };
  const command = "curl -sS http://a.site.invalid/x; curl -sS --proxytunnel http://b.site.invalid/y; env";
  const { output } = await shellIn(workspaceWith(), { hostRules, env: { https_proxy: address } }).run(command, {
    timeoutMs: 60_000,
  });

  expect(output).toMatch(/^Reached\.Reached\./);
  expect(output).not.toContain("secret");
  const login = `Basic ${btoa("me:secret")}`;
  expect(theirs.asked.map(({ url, headers }) => [url, headers["proxy-authorization"]])).toEqual([
    ["http://a.site.invalid/x", login],
    ["b.site.invalid:80", login],
    ["/y", undefined],
  ]);
});

// These only judge text: no name is looked up and no connection is made.
test.for([
  ["Example.ORG.", "example.org", 443, true],
  ["example.org", "www.example.org", 443, false],
  ["example.org", "example.org.other.invalid", 443, false],
  ["*.example.org", "a.b.example.org.", 80, true],
  ["*.example.org", "badexample.org", 80, false],
  ["*.example.org", "example.org", 80, false],
  ["example.org:443", "example.org", 22, false],
  ["bücher.example", "xn--bcher-kva.example", 443, true],
  ["::1", "[0:0:0:0:0:0:0:1]", 80, true],
  ["localhost", "127.0.0.1", 80, false],
])("%s, asked for %s at port %i: %s", ([entry, host, port, allowed]) => {
  expect(allowsHost([parseHostEntry(entry)], host, port)).toBe(allowed);
});

test("what is not a host is refused, with an example", async () => {
  const wrong = [
    "",
    "*",
    "a.*.org",
    "https://example.org",
    "example.org/simple",
    "me@example.org",
    "a:99999",
    "*.127.0.0.1",
  ];
  expect(wrong.filter(parseHostEntry)).toEqual([]);
  expect(await milepost(["run", "Go.", "--allow-host", "https://example.org"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--allow-host must be a host such as example.org"),
  });
});
