import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { codeOf, messageOf, UsageError } from "../errors.ts";
import { hashBytes } from "../system/hash.ts";
import { obey, orderSchema } from "./control.ts";
import type { RunIndex } from "./documents.ts";
import { inertJson, pageHtml } from "./html.ts";
import type { Library } from "./library.ts";

/** Any other name is a web site's, pointed at this machine. The port is free, so that a forwarded one works. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const MAX_ORDER_BYTES = 1_000_000;

const querySchema = z.object({
  kind: z.enum(["index", "run", "report", "subtask", "conversation", "file", "diff", "pages"]),
  run: z.string().default(""),
  name: z.string().default(""),
});

function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(Buffer.from(hashBytes(a)), Buffer.from(hashBytes(b)));
}

/** A browser names the page that a post comes from, so no other site's page can give an order, even with the token. */
function addControl(app: Hono, library: Library): void {
  // The rest of the body is never read, so the connection cannot be used again.
  const onError = (context: Context) =>
    context.text("That is over 1 MB. Put it in a file, and name the file.", 413, { Connection: "close" });
  app.post("/order", bodyLimit({ maxSize: MAX_ORDER_BYTES, onError }), async (context) => {
    if (context.req.header("origin") !== `http://${context.req.header("host")}`)
      return context.text("Orders are taken only from this page itself.", 403);
    const order = orderSchema.safeParse(await context.req.json().catch(() => undefined)).data;
    if (!order) return context.text("That is no order to steer, pause or cancel a run.", 400);
    await obey(library, order);
    return context.body(null, 204);
  });
}

function routes(library: Library, token: string, control: boolean): Hono {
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
    const index = (): RunIndex => ({ ...library.index(), folder: library.place.root, control });
    const document = query.kind === "index" ? index() : await library.get(query.kind, query.run, query.name);
    if (document === undefined) return context.notFound();
    return context.body(inertJson(document), 200, { "Content-Type": "application/json" });
  });
  if (control) addControl(app, library);
  app.onError((error, context) => context.text(messageOf(error), error instanceof UsageError ? 409 : 500));
  return app;
}

/** Serves the page on loopback, at a `url` that holds the token. Port 0 is any free one. Without `control` it only reads. */
export async function serveViewer(
  library: Library,
  port = 0,
  control = false,
): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(16).toString("hex");
  const server = createServer(
    getRequestListener(routes(library, token, control).fetch, { overrideGlobalObjects: false }),
  );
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
