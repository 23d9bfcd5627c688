// An MCP server on standard streams that speaks only revision 2026-07-28.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

function makeServer() {
  const server = new McpServer({ name: "stock", version: "1" });
  const tool = (name, text, structuredContent) =>
    server.registerTool(name, { description: name }, () => ({ content: [{ type: "text", text }], structuredContent }));
  tool("get_count", "Counted.", { count: 7 });
  tool("get_twice", '{ "count": 7 }', { count: 7 });
  tool("get_secret", "No.");
  tool("delete_all", "Deleted.");
  return server;
}

serveStdio(makeServer, { legacy: "reject" });
