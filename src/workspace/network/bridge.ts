/** Gives one sandboxed command its way to the proxy. */
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdirSync, openSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { ProcessResult } from "../process/run.ts";
import { AIDS_INSIDE } from "../sandbox/aids.ts";
import { createProxy, type HostRules } from "./proxy.ts";

const PROXY_VARIABLES = ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"];
const LOOPBACK = ["localhost", "127.0.0.1", "::1"];

/**
 * Runs in the sandbox, whose network has only its own loopback. It passes a port there on to the proxy's socket file,
 * and then starts the command.
 */
const BRIDGE = `
const [path, ...argv] = process.argv.slice(1);
const server = net.createServer({ allowHalfOpen: true }, (client) => {
  const proxy = net.connect({ path, allowHalfOpen: true }).on("error", () => client.destroy());
  client.on("error", () => proxy.destroy()).pipe(proxy).pipe(client);
});
server.listen(0, "127.0.0.1", () => {
  const address = "http://127.0.0.1:" + server.address().port;
  const settings = ${JSON.stringify(PROXY_VARIABLES)}.map((name) => name + "=" + address);
  child_process
    .spawn("/usr/bin/env", [...settings, ...argv], { stdio: "inherit" })
    .on("exit", (code, signal) => process.exit(code ?? 128 + os.constants.signals[signal]));
});`;

/** A server that the command starts itself is reached directly, unless that name has been allowed. */
function settingsFor(hosts: string[]): string[] {
  const isAllowed = (name: string) => hosts.some((entry) => entry.replace(/:\d+$|[[\]]/g, "") === name);
  const direct = LOOPBACK.filter((name) => !isAllowed(name)).join(",");
  return [`no_proxy=${direct}`, `NO_PROXY=${direct}`, "NODE_USE_ENV_PROXY=1"];
}

interface Way {
  /** Goes before the command line. */
  prefix: string[];
  close(): void;
}

async function overSocketFile(server: Server, folder: string): Promise<Way> {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const name = `${randomBytes(6).toString("hex")}.sock`;
  // A socket's path may have only about 100 bytes, and the state folder's can be longer.
  const fd = openSync(folder, "r");
  await once(server.listen(`/proc/self/fd/${fd}/${name}`), "listening");
  return { prefix: [process.execPath, "-e", BRIDGE, "--", `${AIDS_INSIDE}/${name}`], close: () => closeSync(fd) };
}

/** Seatbelt shares the machine's loopback. */
async function overPort(server: Server): Promise<Way> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const settings = PROXY_VARIABLES.map((name) => `${name}=http://127.0.0.1:${port}`);
  return { prefix: ["/usr/bin/env", ...settings], close: () => {} };
}

/** The proxy lives as long as the command. What it refused is added to the output. `aids` is absent for Seatbelt. */
export async function throughProxy(
  rules: HostRules,
  aids: string | undefined,
  run: (prefix: string[]) => Promise<ProcessResult>,
): Promise<ProcessResult> {
  const refusals = new Set<string>();
  const { server, stop } = createProxy(rules, (reason) => refusals.size < 5 && refusals.add(reason));
  const way = await (aids === undefined ? overPort(server) : overSocketFile(server, aids));
  try {
    const result = await run([...way.prefix, ...settingsFor(rules.hosts)]);
    return { ...result, output: [result.output, ...[...refusals].map((reason) => `[${reason}]`)].join("\n") };
  } finally {
    stop();
    way.close();
  }
}
