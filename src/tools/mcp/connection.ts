import { resolve } from "node:path";
import {
  Client,
  ProtocolError,
  type Tool as RemoteTool,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { codeOf, messageOf, Refusal, UsageError } from "../../errors.ts";
import { untilAborted } from "../../system/abort.ts";
import { brief } from "../../text/clip.ts";
import { oneLine } from "../../text/plain.ts";
import type { Environment } from "../../workspace/process/run.ts";
import { sandboxEnvironment } from "../../workspace/sandbox/environment.ts";
import type { ToolResult } from "../tool.ts";
import { resultOf } from "./results.ts";
import { expandVariables, filterTools, type McpServer } from "./settings.ts";
import { ProcessTransport } from "./stdio.ts";

/** A first `npx` has to download the server. */
const START_LIMIT_MS = 120_000;
const CALL_LIMIT_MS = 10 * 60_000;

export interface McpOptions {
  cwd: string;
  /** Fills in `${VAR}`. A server inherits only the basics from it, such as PATH, HOME and proxy settings. */
  env: Environment;
  signal?: AbortSignal;
}

export interface Connection {
  server: string;
  tools: RemoteTool[];
  call(tool: string, input: Record<string, unknown>, signal: AbortSignal, seesImages: boolean): Promise<ToolResult>;
  close(): Promise<void>;
}

/** Throws a `UsageError` that names the server if it does not start. */
export async function connectServer(server: string, settings: McpServer, options: McpOptions): Promise<Connection> {
  const signal = AbortSignal.any([AbortSignal.timeout(START_LIMIT_MS), ...(options.signal ? [options.signal] : [])]);
  let transport: Transport | undefined;
  const open = async (mode: "legacy" | "auto") => {
    await transport?.close();
    signal.throwIfAborted();
    transport = transportFor(expandVariables(settings, options.env), options);
    const client = new Client({ name: "milepost", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport, { timeout: START_LIMIT_MS });
    return client;
  };
  try {
    // Some older servers hang or exit at a message that they do not know, while a newer one refuses the old greeting.
    const client = await untilAborted(signal, () =>
      open("legacy").catch((error: unknown) => (isRefusal(error) ? open("auto") : Promise.reject(error))),
    );
    const tools = filterTools(await untilAborted(signal, () => toolsOf(client)), settings);
    return { server, tools, call: caller(server, client), close: () => client.close() };
  } catch (error) {
    await transport?.close();
    options.signal?.throwIfAborted();
    const said =
      transport instanceof ProcessTransport && transport.errors ? ` It said: ${oneLine(transport.errors)}` : "";
    throw new UsageError(
      `The MCP server "${oneLine(server)}" did not start: ${causeOf(error, settings)}. Mend or remove it under mcpServers.${said}`,
    );
  }
}

const statusOf = (error: unknown) => (error instanceof Error && "status" in error ? Number(error.status) : Number.NaN);

/** The server is there, and answered with an error. */
function isRefusal(error: unknown): boolean {
  return error instanceof ProtocolError || [400, 404, 405].includes(statusOf(error));
}

function transportFor(server: McpServer, { cwd, env }: McpOptions): Transport {
  if (server.command) {
    const inherited = { ...sandboxEnvironment(env, true), HOME: env.HOME, TMPDIR: env.TMPDIR, SHELL: env.SHELL };
    return new ProcessTransport({
      command: server.command,
      args: server.args ?? [],
      cwd: resolve(cwd, server.cwd ?? "."),
      env: { ...inherited, ...server.env },
    });
  }
  const url = new URL(server.url ?? "");
  const options = { requestInit: { headers: server.headers } };
  const isLegacy = server.type ? server.type === "sse" : url.pathname.endsWith("/sse");
  return isLegacy ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
}

/** Tools that can only run as background tasks are left out: a plain call to one always fails. */
async function toolsOf(client: Client): Promise<RemoteTool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const { tools } = await client.listTools();
  return tools.filter(({ execution }) => execution?.taskSupport !== "required");
}

function caller(server: string, client: Client): Connection["call"] {
  return async (name, input, signal, seesImages) => {
    try {
      // A signal of the call's own, since the SDK never removes its listener.
      const options = { signal: AbortSignal.any([signal]), timeout: CALL_LIMIT_MS };
      const result = await client.callTool({ name, arguments: input }, options);
      return resultOf(result, seesImages);
    } catch (error) {
      const advice = client.transport ? "" : " It has stopped, so go on without its tools.";
      throw new Refusal(`The MCP server "${server}" failed: ${messageOf(error)}.${advice}`);
    }
  };
}

function causeOf(error: unknown, { command }: McpServer): string {
  // A missing program gives EACCES too, if a folder on the PATH may not be read.
  if (command && ["ENOENT", "EACCES"].includes(codeOf(error) ?? "")) {
    return `its command (${oneLine(command)}) or its folder was not found, or may not be used`;
  }
  const cause = error instanceof Error && error.cause ? ` (${codeOf(error.cause) ?? messageOf(error.cause)})` : "";
  const status = statusOf(error) >= 400 ? ` (HTTP ${statusOf(error)})` : "";
  return brief(messageOf(error), 300) + cause + status;
}
