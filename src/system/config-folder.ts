import { homedir } from "node:os";
import { join } from "node:path";

/** Where the user's own settings, trust and signing key are. */
export function configFolder(env: Record<string, string | undefined>): string {
  const system = process.platform === "win32" ? env.APPDATA : undefined;
  return join(env.XDG_CONFIG_HOME || system || join(env.HOME || homedir(), ".config"), "milepost");
}
