import type { Environment } from "../../workspace/process/run.ts";
import { withoutSecrets } from "../../workspace/sandbox/environment.ts";
import type { TrialAccess } from "../proxy/proxy.ts";
import type { Placeholders } from "./placeholders.ts";

/** These would lead a harness to the user's own settings, sessions or servers, and one machine's result to differ. */
const PERSONAL = /^(XDG|MILEPOST|OPENAI|ANTHROPIC|PI|CODEX|OPENCODE|OPENCLAW|NANOBOT|HERMES|SSH|DBUS)_|^OLDPWD$/;

/** Harness-Bench's adapters read its variables under its present name or its earlier one. */
const BENCH_NAMES = ["HARNESSBENCH", "CLAWBENCH"];

const LOOPBACK = "127.0.0.1,localhost,::1";

export function inheritedEnvironment(env: Environment): Environment {
  const kept = Object.entries(withoutSecrets(env)).filter(([name]) => !PERSONAL.test(name));
  const noProxy = [env.NO_PROXY ?? env.no_proxy, LOOPBACK].filter(Boolean).join(",");
  return { ...Object.fromEntries(kept), NO_PROXY: noProxy, no_proxy: noProxy, DO_NOT_TRACK: "1" };
}

/** Harness-Bench's variables, and those that lead the usual client libraries to the proxy. */
export function trialEnvironment(values: Placeholders, access: TrialAccess, routesFile: string): Environment {
  const text = (name: string) => String(values.get(name));
  const shared = ["task_id", "workspace", "sandbox", "session_id", "prompt_file", "model_id"];
  const bench = [
    ...shared.map((name) => [name.toUpperCase(), text(name)]),
    ["LLM_PROXY_URL", access.routesUrl],
    ["LLM_PROXY_ROUTES", routesFile],
  ];
  return {
    ...Object.fromEntries(BENCH_NAMES.flatMap((prefix) => bench.map(([name, value]) => [`${prefix}_${name}`, value]))),
    HOME: text("home"),
    PWD: text("workspace"),
    WORKSPACE: text("workspace"),
    OPENAI_BASE_URL: access.openaiBaseUrl,
    OPENAI_API_KEY: access.key,
    ANTHROPIC_BASE_URL: access.anthropicBaseUrl,
    ANTHROPIC_API_KEY: access.key,
  };
}
