/** The only way out of a sandbox under `--allow-host`: an HTTP proxy that reaches those hosts and no others. */
import http from "node:http";
import https from "node:https";
import { connect, type Socket } from "node:net";
import type { Duplex } from "node:stream";
import { urlToHttpOptions } from "node:url";
import { messageOf, Refusal } from "../../errors.ts";
import { portOf } from "../../text/hosts.ts";
import { allowedUrl, guardedLookup } from "./address.ts";

export interface HostRules {
  hosts: string[];
  /** The user's own proxy for an address, if there is one. */
  upstream(url: URL): string | undefined;
}

const FOR_THE_PROXY = ["proxy-authorization", "proxy-connection"];

const bareHost = ({ hostname }: URL) => hostname.replace(/^\[|\]$/g, "");

function requestThrough(upstream: string, options: http.RequestOptions & { headers: http.OutgoingHttpHeaders }) {
  const { protocol, hostname, port, auth } = urlToHttpOptions(new URL(upstream));
  const login = auth ? { "proxy-authorization": `Basic ${Buffer.from(auth).toString("base64")}` } : {};
  const headers = { ...options.headers, ...login };
  return (protocol === "https:" ? https : http).request({ ...options, hostname, port, headers, agent: false });
}

function forward(url: URL, upstream: string | undefined, request: http.IncomingMessage): http.ClientRequest {
  const kept = Object.entries(request.headers).filter(([name]) => !FOR_THE_PROXY.includes(name));
  // A server that hosts many sites must be asked for the one that was allowed.
  const options = { method: request.method, headers: { ...Object.fromEntries(kept), host: url.host } };
  if (upstream) return requestThrough(upstream, { ...options, path: url.href });
  const target = { hostname: bareHost(url), port: portOf(url), path: url.pathname + url.search };
  return (url.protocol === "https:" ? https : http).request({
    ...options,
    ...target,
    lookup: guardedLookup,
    agent: false,
  });
}

function tunnelTo(url: URL, upstream: string | undefined, client: Duplex): Promise<Socket> {
  const authority = `${url.hostname}:${portOf(url)}`;
  return new Promise((resolve, reject) => {
    const opening = upstream
      ? requestThrough(upstream, { method: "CONNECT", path: authority, headers: { host: authority } })
      : connect({ host: bareHost(url), port: portOf(url), lookup: guardedLookup, allowHalfOpen: true });
    client.once("close", () => opening.destroy());
    opening.on("error", reject);
    if (!(opening instanceof http.ClientRequest)) return void opening.once("connect", () => resolve(opening));
    opening.once("connect", ({ statusCode }, socket, head) => {
      socket.unshift(head);
      if (statusCode === 200) return resolve(socket);
      socket.destroy();
      reject(new Error(`the user's proxy answered ${statusCode}`));
    });
    opening.end();
  });
}

/** `onRefusal` is told why a request was turned down. The caller makes it listen, and calls `stop`. */
export function createProxy(
  { hosts, upstream }: HostRules,
  onRefusal: (reason: string) => void,
): { server: http.Server; stop(): void } {
  const clients = new Set<Duplex>();
  const failure = (error: unknown) => {
    if (error instanceof Refusal) onRefusal(error.message);
    return { status: error instanceof Refusal ? 403 : 502, text: `${messageOf(error)}\n` };
  };

  // An upload may take as long as its command does.
  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    const fail = (error: unknown) => {
      const { status, text } = failure(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { "content-type": "text/plain" }).end(text);
    };
    try {
      const url = allowedUrl(request.url ?? "", undefined, hosts);
      const outgoing = forward(url, upstream(url), request).on("error", fail);
      outgoing.on("response", (answer) => {
        try {
          answer.on("error", fail).pipe(response.writeHead(answer.statusCode ?? 502, answer.rawHeaders));
        } catch (error) {
          fail(error);
        }
      });
      response.on("close", () => outgoing.destroy());
      request.pipe(outgoing);
    } catch (error) {
      fail(error);
    }
  });

  server.on("connect", async (request, client, head) => {
    client.on("error", () => client.destroy());
    try {
      const url = allowedUrl(`https://${request.url}`, undefined, hosts);
      const remote = await tunnelTo(url, upstream(url), client);
      remote.on("error", () => client.destroy());
      client.once("close", () => remote.destroy());
      client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      remote.write(head);
      client.pipe(remote).pipe(client);
    } catch (error) {
      const { status, text } = failure(error);
      client.end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\nconnection: close\r\n\r\n${text}`);
    }
  });
  server.on("connection", (client) => clients.add(client.once("close", () => clients.delete(client))));

  const stop = () => {
    server.close();
    for (const client of clients) client.destroy();
  };
  return { server, stop };
}
