/** Why bubblewrap is missing or fails on a Linux machine, and the exact commands that mend it. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PROFILE = "bwrap-userns-restrict";

const INSTALLERS: [system: RegExp, command: string][] = [
  [/fedora|rhel|centos/, "dnf install"],
  [/\barch\b/, "pacman -S"],
  [/suse/, "zypper install"],
  [/alpine/, "apk add"],
];

/** `root` is where the system's files are looked for. */
function settingIn(root: string, path: string): string | undefined {
  return existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8").trim() : undefined;
}

function containerCure(root: string): string | undefined {
  const alternative = "If the container is all the confinement that you need, --no-sandbox is the simpler way.";
  if (existsSync(join(root, "run/.containerenv"))) {
    return `Podman forbids it by default. Start the container with \`--security-opt unmask=ALL --security-opt label=disable\`. ${alternative}`;
  }
  if (!existsSync(join(root, ".dockerenv"))) return undefined;
  const options = ["seccomp", "apparmor", "systempaths"].map((each) => `--security-opt ${each}=unconfined`).join(" ");
  const host = isRestricted(root)
    ? " Its Ubuntu host also needs `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`."
    : "";
  return `Docker forbids it by default. Start the container with \`docker run ${options}\`.${host} ${alternative}`;
}

function isRestricted(root: string): boolean {
  return settingIn(root, "proc/sys/kernel/apparmor_restrict_unprivileged_userns") === "1";
}

/** What stands in bubblewrap's way here, if anything is known to. */
export function namespaceCure(root = "/"): string | undefined {
  const container = containerCure(root);
  if (container) return container;
  if (isRestricted(root)) {
    const load = `sudo apparmor_parser -r /etc/apparmor.d/${PROFILE}`;
    const install = `sudo apt install apparmor-profiles && sudo install -m 644 /usr/share/apparmor/extra-profiles/${PROFILE} /etc/apparmor.d/ && `;
    const isThere = existsSync(join(root, "etc/apparmor.d", PROFILE));
    return `AppArmor keeps it from user namespaces, as on Ubuntu 24.04. Load Ubuntu's profile for it: \`${isThere ? "" : install}${load}\`.`;
  }
  const off = ["kernel.unprivileged_userns_clone", "user.max_user_namespaces"].find(
    (name) => settingIn(root, `proc/sys/${name.replace(".", "/")}`) === "0",
  );
  return (
    off &&
    `User namespaces are off. Turn them on with \`sudo sysctl -w ${off}=${off.startsWith("user") ? 15_000 : 1}\`.`
  );
}

export function installCure(root = "/"): string {
  const system =
    settingIn(root, "etc/os-release")
      ?.match(/^ID(_LIKE)?=.*/gm)
      ?.join(" ") ?? "";
  const command = INSTALLERS.find(([pattern]) => pattern.test(system))?.[1] ?? "apt install";
  const next = namespaceCure(root);
  return `Install it with \`sudo ${command} bubblewrap\`.${next ? ` That alone may not be enough: ${next}` : ""}`;
}
