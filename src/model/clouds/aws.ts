import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { entryAt } from "../../system/files.ts";
import type { OpenOptions } from "../model.ts";
import { requirePackages } from "../optional-packages.ts";
import { Fault } from "../remote/fault.ts";
import type { Authorize } from "../remote/http.ts";

type Env = OpenOptions["env"];

interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string | undefined;
  expiration?: Date | undefined;
}

const RENEW_BEFORE_MS = 5 * 60_000;

export function awsRegion(env: Env): string | undefined {
  return env.AWS_REGION?.trim() || env.AWS_DEFAULT_REGION?.trim() || undefined;
}

/** Signs requests with the keys in the environment, or else with a profile's. No metadata service is asked unbidden. */
export async function awsSigner(baseUrl: string, env: Env): Promise<Authorize> {
  const region = /\.([a-z]{2}(?:-[a-z]+)+-\d)\./.exec(new URL(baseUrl).hostname)?.[1] ?? awsRegion(env);
  if (!region) throw new UsageError("bedrock needs a region to sign requests. Set AWS_REGION, such as us-east-1.");
  const credentials = keysIn(env) ?? (await profileIn(env));
  const { AwsV4Signer } = await import("aws4fetch");
  return async (url, body) => {
    const signer = new AwsV4Signer({ ...(await credentials()), url, body, method: "POST", region, service: "bedrock" });
    return Object.fromEntries((await signer.sign()).headers);
  };
}

function keysIn(env: Env): (() => Credentials) | undefined {
  const [accessKeyId, secretAccessKey] = [env.AWS_ACCESS_KEY_ID?.trim(), env.AWS_SECRET_ACCESS_KEY?.trim()];
  if (!accessKeyId || !secretAccessKey) return undefined;
  return () => ({ accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN?.trim() || undefined });
}

async function profileIn(env: Env): Promise<() => Promise<Credentials>> {
  const folder = join(env.HOME || homedir(), ".aws");
  const filepath = env.AWS_SHARED_CREDENTIALS_FILE || join(folder, "credentials");
  const configFilepath = env.AWS_CONFIG_FILE || join(folder, "config");
  if (!entryAt(filepath) && !entryAt(configFilepath)) {
    throw new UsageError(
      'bedrock needs credentials. Set AWS_BEARER_TOKEN_BEDROCK, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or make a profile with "aws configure".',
    );
  }
  requirePackages("An AWS profile", ["@aws-sdk/credential-provider-ini"]);
  const { fromIni } = await import("@aws-sdk/credential-provider-ini");
  const profile = env.AWS_PROFILE || "default";
  const load = fromIni({ profile, filepath, configFilepath, ignoreCache: true });
  let held: Credentials | undefined;
  return async () => {
    if (held && (held.expiration?.getTime() ?? Infinity) - Date.now() > RENEW_BEFORE_MS) return held;
    held = await load().catch((error: unknown) => {
      throw new Fault("no_credentials", `the AWS profile "${profile}": ${messageOf(error)}`);
    });
    return held;
  };
}
