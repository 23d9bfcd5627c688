import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../errors.ts";
import { hashBytes } from "../system/hash.ts";
import { inertJson, pageHtml } from "./html.ts";
import type { Library } from "./library.ts";

/** Any other name is a web site's, pointed at this machine. The port is free, so that a forwarded one works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const querySchema = z.object({
  kind: z.enum(["index", "run", "report", "subtask", "conversation", "file"]),
  run: z.string().default(""),
  name: z.string().default(""),
});

function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashBytes(a)), Buffer.from(hashBytes(b)));
}

function routes(library: Library, token: string): Hono {
  const { html, policy } = pageHtml();
  const app = new Hono();
  app.use(async (context, next) => {
    context.header("Content-Security-Policy", `${policy}; frame-ancestors 'none'`);
    context.header("Referrer-Policy", "no-referrer");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Cross-Origin-Resource-Policy", "same-origin");
    context.header("Cache-Control", "no-store");
    if (!LOOPBACK_HOST.test(context.req.header("host") ?? "")) {
      return context.text("This page answers only as 127.0.0.1 or localhost.", 403);
    }
    if (!sameSecret(context.req.query("token") ?? "", token)) {
      return context.text('Open the whole address that "milepost view" printed, with its token.', 403);
    }
    return next();
  });
  app.get("/", (context) => context.html(html));
  app.get("/document", async (context) => {
    const query = querySchema.safeParse(context.req.query()).data;
    if (!query) return context.notFound();
    const document = query.kind === "index" ? library.index() : await library.get(query.kind, query.run, query.name);
    if (document === undefined) return context.notFound();
    return context.body(inertJson(document), 200, { "Content-Type": "application/json" });
  });
  app.onError((error, context) => context.text(messageOf(error), 500));
  return app;
}

/** Serves the page on loopback, at a `url` that holds the token. Port 0 is any free one. */
export async function serveViewer(library: Library, port = 0): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(16).toString("hex");
  const server = createServer(getRequestListener(routes(library, token).fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${messageOf(error)})`;
    throw new UsageError(`Port ${port} ${cause}. Name another with --port, or leave --port out for any free one.`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
