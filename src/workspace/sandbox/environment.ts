import { isAbsolute } from "node:path";
import type { Environment } from "../process/run.ts";

const BASICS = /^(PATH|LANG|LANGUAGE|LC_[A-Z]+|TZ|USER|LOGNAME|CI|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL))$/;
const TOOLCHAINS =
  /^(JAVA_HOME|GOROOT|DOTNET_ROOT|VIRTUAL_ENV|CONDA_PREFIX|(PYENV|RBENV)_VERSION|RUSTUP_TOOLCHAIN|LD_LIBRARY_PATH|DEVELOPER_DIR|SDKROOT|PYTHON(UNBUFFERED|DONTWRITEBYTECODE))$/;
const PROXIES = /^(npm_config_)?(https?_|all_|no_?)?proxy$/i;
const CERTIFICATES =
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(CURL|REQUESTS)_CA_BUNDLE|GIT_SSL_CAINFO|PIP_CERT|CARGO_HTTP_CAINFO|npm_config_cafile)$/i;
const MIRRORS = /^(npm_config_registry|PIP_(EXTRA_)?INDEX_URL|UV_DEFAULT_INDEX|GOPROXY)$/i;
const SECRETS = /KEY|TOKEN|SECRET|PASSW|CREDENTIAL/i;

/** Nobody is there to page through output, to answer a prompt or to act on a notice. */
const UNATTENDED = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_TERMINAL_PROMPT: "0",
  GIT_EDITOR: "true",
  npm_config_update_notifier: "false",
  npm_config_fund: "false",
};

function only(env: Environment, keep: (name: string, value: string) => boolean): Environment {
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => value !== undefined && keep(name, value)));
}

/** The few variables that a sandboxed command gets. A mirror whose address holds a password is left out. */
export function sandboxEnvironment(env: Environment, network: boolean): Environment {
  const isNetworkSetting = (name: string, value: string) =>
    PROXIES.test(name) || CERTIFICATES.test(name) || (MIRRORS.test(name) && !value.includes("@"));
  return {
    ...only(
      env,
      (name, value) => BASICS.test(name) || TOOLCHAINS.test(name) || (network && isNetworkSetting(name, value)),
    ),
    ...UNATTENDED,
  };
}

/** The user's own proxy is not the sandbox's to know, when all goes through Milepost's. */
export function withoutProxies(env: Environment): Environment {
  return only(env, (name) => !PROXIES.test(name));
}

/** The certificate files and folders that the environment names. */
export function certificatesIn(env: Environment): string[] {
  return Object.entries(env).flatMap(([name, path]) =>
    CERTIFICATES.test(name) && path && isAbsolute(path) ? [path] : [],
  );
}

/** For a command outside the sandbox: the user's environment, less whatever is named like a secret. */
export function withoutSecrets(env: Environment): Environment {
  return { ...only(env, (name) => !SECRETS.test(name)), ...UNATTENDED };
}

/** The shell, or the sandbox, gives a command its own. */
const SET_INSIDE = ["HOME", "TMPDIR", "WORKSPACE", "PWD", "OLDPWD", "SHELL", "SHLVL", "HOSTNAME"];

/** The user's variables that a command did not get, and that `text` names. */
export function withheldIn(text: string, users: Environment, given: Environment): string[] {
  const isWithheld = (name: string) => users[name] && given[name] === undefined && !SET_INSIDE.includes(name);
  return [...new Set(text.match(/\b[A-Z][A-Z\d_]{2,}\b/g))].filter(isWithheld);
}
