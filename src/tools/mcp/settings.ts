import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { literalPattern } from "../../text/escapes.ts";
import { mapValues } from "../../text/json.ts";
import type { Environment } from "../../workspace/process/run.ts";

/** YAML turns `8080` and `true` into other types, and nobody means that here. */
export const settingText: z.ZodType<string> = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const names = z.union([z.string().transform((one) => [one]), z.array(z.string())]);

/** Fields that only other clients know are dropped, so that their settings can be pasted. */
const serverSchema = z
  .object({
    type: z.enum(["stdio", "http", "streamable-http", "streamableHttp", "sse"]).optional(),
    command: z.string().min(1).optional(),
    args: z.array(settingText).optional(),
    env: z.record(z.string(), settingText).optional(),
    cwd: z.string().optional(),
    url: z.string().min(1).optional(),
    headers: z.record(z.string(), settingText).optional(),
    includeTools: names.optional(),
    excludeTools: names.optional(),
    disabled: z.boolean().optional(),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), {
    error: "An MCP server needs either a command or a url",
  });

/** Variables stay unexpanded, so the parsed settings hold no secret that the file did not. */
export const mcpServersSchema = z.record(z.string(), serverSchema);

export type McpServer = z.infer<typeof serverSchema>;
export type McpServers = z.infer<typeof mcpServersSchema>;

/** Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`. Throws a `UsageError` for one that is not set. */
export function expandVariables(server: McpServer, env: Environment): McpServer {
  const expand = (value: string) =>
    value.replace(/\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
      const found = fallback === undefined ? env[name] : env[name] || fallback;
      if (found === undefined) throw new UsageError(`it needs the variable ${name}, which is not set`);
      return found;
    });
  return {
    ...server,
    command: server.command && expand(server.command),
    args: server.args?.map(expand),
    cwd: server.cwd && expand(server.cwd),
    url: server.url && expand(server.url),
    env: mapValues(server.env ?? {}, expand),
    headers: mapValues(server.headers ?? {}, expand),
  };
}

/** The tools that a server's filters let through. In a name there, `*` stands for anything. */
export function filterTools<T extends { name: string }>(
  tools: T[],
  { includeTools, excludeTools = [] }: McpServer,
): T[] {
  const matches = (pattern: string, { name }: T) =>
    new RegExp(`^${pattern.split("*").map(literalPattern).join(".*")}$`).test(name);
  const included = tools.filter((tool) => includeTools?.some((pattern) => matches(pattern, tool)) ?? true);
  if (includeTools?.length && included.length === 0) {
    throw new UsageError(
      `includeTools matches none of its tools, which are ${tools.map(({ name }) => name).join(", ")}`,
    );
  }
  return included.filter((tool) => !excludeTools.some((pattern) => matches(pattern, tool)));
}
