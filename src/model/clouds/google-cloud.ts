import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, UsageError } from "../../errors.ts";
import { entryAt } from "../../system/files.ts";
import { isObject, parseJson } from "../../text/json.ts";
import type { OpenOptions } from "../model.ts";
import { requirePackages } from "../optional-packages.ts";
import { Fault } from "../remote/fault.ts";
import type { Authorize } from "../remote/http.ts";

const SCOPE = "https://www.googleapis.com/auth/cloud-platform";

/** The application default credentials that are in a file, and the project that it names. No metadata service is asked. */
export async function googleCredentials(env: OpenOptions["env"]): Promise<{ authorize: Authorize; project?: string }> {
  const gcloud = env.CLOUDSDK_CONFIG || join(env.APPDATA || join(env.HOME || homedir(), ".config"), "gcloud");
  const file = env.GOOGLE_APPLICATION_CREDENTIALS || join(gcloud, "application_default_credentials.json");
  const stored = entryAt(file) && parseJson(readFileSync(file, "utf8").trim());
  if (!isObject(stored)) {
    throw new UsageError(
      `vertex needs credentials, and ${file} holds none. Run "gcloud auth application-default login", or set GOOGLE_APPLICATION_CREDENTIALS, GOOGLE_OAUTH_ACCESS_TOKEN or GOOGLE_VERTEX_API_KEY.`,
    );
  }
  requirePackages("A Google Cloud credentials file", ["google-auth-library"]);
  const { GoogleAuth } = await import("google-auth-library");
  const auth = new GoogleAuth({ scopes: SCOPE });
  // A service account then signs its own token, and needs no second server.
  auth.useJWTAccessWithScope = true;
  let client: ReturnType<typeof auth.fromJSON> | undefined;
  const authorize: Authorize = async (url) => {
    try {
      client ??= auth.fromJSON(stored);
      return Object.fromEntries(await client.getRequestHeaders(url));
    } catch (error) {
      throw new Fault("no_credentials", `${file}: ${messageOf(error)}`);
    }
  };
  return { authorize, project: [stored.project_id, stored.quota_project_id].find((id) => typeof id === "string") };
}
