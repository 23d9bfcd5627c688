import { chmodSync } from "node:fs";
import { join } from "node:path";
import { replaceFile } from "../../system/files.ts";

/** Gives the real program a template under `$TMPDIR`, unless the caller has named a place. */
const SCRIPT = `#!/bin/sh
flags= prefix=tmp
while [ $# -gt 0 ]; do
  case $1 in
    -d | -q | -u | -dq | -qd | --directory) flags="$flags $1" ;;
    -t | -dt) [ "$1" = -dt ] && flags="$flags -d"; [ $# -gt 1 ] && shift && prefix=$1 ;;
    *) exec /usr/bin/mktemp $flags "$@" ;;
  esac
  shift
done
exec /usr/bin/mktemp $flags "$TMPDIR/$prefix.XXXXXXXXXX"
`;

/**
 * On macOS, `mktemp` ignores `$TMPDIR` for the user's shared folder, which commands may not write. This makes a folder
 * to put first on the PATH, with one that does not.
 */
export function mktempFolder(homeDir: string): string {
  const folder = join(homeDir, "bin");
  replaceFile(join(folder, "mktemp"), SCRIPT);
  chmodSync(join(folder, "mktemp"), 0o755);
  return folder;
}
