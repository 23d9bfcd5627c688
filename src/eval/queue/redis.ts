import { once } from "node:events";
import { Redis } from "ioredis";
import { messageOf, UsageError } from "../../errors.ts";
import type { Environment } from "../../workspace/process/run.ts";

const CONNECT_MS = 5000;
const RECONNECT_MS = 500;
/** A connection that gives no answer for this long has been cut without a word, and is made anew. */
const SILENCE_MS = 15_000;

export type QueueAddress = ReturnType<typeof parseAddress>;

/** The text is never repeated in an error, since a password may be anywhere in a malformed one. */
export function parseAddress(text: string, env: Environment) {
  try {
    const { protocol, host, hostname, port, pathname, search, hash, username, password } = new URL(text);
    if (!/^rediss?:$/.test(protocol) || !host || !/^(\/\d*)?$/.test(pathname) || search || hash) throw new TypeError();
    return {
      /** With no user name or password. */
      shown: `${protocol}//${host}${pathname}`,
      options: {
        host: hostname.replace(/^\[|\]$/g, ""),
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || env.MILEPOST_QUEUE_PASSWORD || undefined,
        tls: protocol === "rediss:" ? {} : undefined,
      },
    };
  } catch {
    throw new UsageError(
      "--queue takes an address such as redis://HOST:6379/0, or rediss://… for TLS. Put a password in MILEPOST_QUEUE_PASSWORD.",
    );
  }
}

/** Fails within seconds if Redis is not there. Once connected it never gives up, and commands wait for Redis. */
export async function connect({ shown, options }: QueueAddress, notify: (text: string) => void): Promise<Redis> {
  const redis = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    socketTimeout: SILENCE_MS,
    disconnectTimeout: 100,
  });
  // Each model's queue listens to this one connection, and each failed attempt to reconnect is an error.
  redis.setMaxListeners(0).on("error", () => {});
  const patience = AbortSignal.timeout(CONNECT_MS);
  try {
    await once(redis, "ready", { signal: patience });
  } catch (error) {
    redis.disconnect();
    throw new UsageError(
      `The queue at ${shown} ${patience.aborted ? "does not answer as Redis does." : faultOf(error)}`,
    );
  }
  const watch = () =>
    redis.once("reconnecting", () => {
      notify(`The queue at ${shown} is out of reach. Waiting for it.`);
      redis.once("ready", () => {
        notify("The queue is back.");
        watch();
      });
    });
  return watch();
}

function faultOf(error: unknown): string {
  const message = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  if (/NOAUTH|WRONGPASS/.test(message)) return "needs a password, or another one. Set MILEPOST_QUEUE_PASSWORD.";
  // A server that does not know a command quotes its arguments.
  return `cannot be used (${message.replace(/,? with args.*/s, "")}). Start Redis there, or mend --queue.`;
}
