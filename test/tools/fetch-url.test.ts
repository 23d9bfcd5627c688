import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { fetchUrlTool } from "../../src/tools/fetch-url.ts";
import { allowedUrl, isForbiddenHost } from "../../src/workspace/network/address.ts";
import { pdfWith } from "../support/documents.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

/** Serves `[status, headers, body]` by path. */
async function site(pages) {
  const server = createServer((request, response) => {
    const [status, headers, body] = pages[request.url];
    response.writeHead(status, headers).end(body);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const base = `http://127.0.0.1:${server.address().port}`;
  const context = toolContext(workspaceWith());
  return { base, reads: context.reads, get: (path, page) => fetchUrlTool.run({ url: base + path, page }, context) };
}

test("a page comes as text, after redirects and in its declared charset", async () => {
  const html = Buffer.concat([Buffer.from("<script>x</script><p>"), Buffer.from([0xc4, 0xe0]), Buffer.from("</p>")]);
  const { get } = await site({
    "/old": [302, { location: "/new" }],
    "/new": [200, { "content-type": "text/html; charset=windows-1251" }, html],
  });
  expect(await get("/old")).toEqual({ output: "Да" });
});

test("a long text is paged, and all of it is noted as read", async () => {
  const text = `${"line\n".repeat(1000)}last`;
  const { get, reads, base } = await site({ "/": [200, { "content-type": "text/plain" }, text] });
  expect((await get("/", 2)).output).toMatch(/last\n\[Part 2 of 2/);
  expect(reads).toEqual([[`${base}/`, text]]);
});

test("a PDF is read", async () => {
  const { get } = await site({ "/": [200, {}, pdfWith(["Price list"])] });
  expect((await get("/")).output).toContain("Price list");
});

test("errors, loops and pages that unpack too large fail, and are not noted as read", async () => {
  const { get, reads } = await site({
    "/gone": [404, {}, "No such page"],
    "/loop": [302, { location: "/loop" }],
    "/huge": [200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(21 * 2 ** 20))],
  });
  expect(await get("/gone")).toMatchObject({ failed: true, output: expect.stringContaining("404.\nNo such page") });
  await expect(get("/loop")).rejects.toThrow("redirects");
  await expect(get("/huge")).rejects.toThrow("over 20 MB");
  expect(reads).toEqual([]);
});

test("the user's proxy is used", async () => {
  const origin = createServer((request, response) => response.end(`Served for ${request.headers.host}`));
  const proxy = createServer().listen(0, "127.0.0.1");
  proxy.on("connect", (_, socket) => {
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    origin.emit("connection", socket);
  });
  await once(proxy, "listening");
  vi.stubEnv("http_proxy", `http://127.0.0.1:${proxy.address().port}`);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    proxy.close();
  });
  const { output } = await fetchUrlTool.run({ url: "http://site.invalid/" }, toolContext(workspaceWith()));
  expect(output).toBe("Served for site.invalid");
});

// These only judge text: no name is looked up and no connection is made.
test.each([
  "169.254.169.254",
  "0xa9fea9fe",
  "[::ffff:169.254.0.1]",
  "[fe80::1]",
  "[fd00:ec2::254]",
  "Metadata.Google.Internal.",
])("%s is judged a link-local or metadata host", (host) => {
  expect(() => allowedUrl(`http://${host}/`)).toThrow("metadata");
  expect(() => allowedUrl(`//${host}/`, new URL("https://example.com"))).toThrow("metadata");
});

test("loopback and ordinary hosts are judged fine, and other schemes are not", () => {
  expect(["127.0.0.1", "[::1]", "localhost", "example.com", "169.255.0.1"].filter(isForbiddenHost)).toEqual([]);
  for (const url of ["file:///notes.txt", "example.com"]) expect(() => allowedUrl(url)).toThrow("http://");
});
