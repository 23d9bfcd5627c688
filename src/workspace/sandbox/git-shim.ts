/**
 * Stands in front of git on a command's PATH. Git changes the work tree file by file, so a read-only file stops it half
 * way: `git stash` would leave the user's edits in the stash alone. This refuses such a command before it begins.
 * `MILEPOST_READ_ONLY` names a file with those paths, one on each line.
 */
export const GIT_SHIM = `#!/usr/bin/env bash
PATH=":$PATH:"; PATH=\${PATH//":\${0%/*}:"/:}; PATH=\${PATH#:}; PATH=\${PATH%:}
given=("$@"); options=(); held=(); commits=(); paths=(); words=" "
while [[ $1 == -* ]]; do
  case $1 in -C | -c | --git-dir | --work-tree | --namespace) options+=("$1"); shift ;; esac
  options+=("$1"); shift
done
verb=$1; shift
case $verb in
  stash | reset | checkout | switch | restore | merge | rebase | pull | cherry-pick | revert | clean | rm) ;;
  *) exec git "\${given[@]}" ;;
esac

ask() { git "\${options[@]}" "$@" 2>/dev/null; }
top=$(ask rev-parse --show-toplevel)
while IFS= read -r path; do [[ $path == "$top"/* ]] && held+=(":(literal)$path"); done < "\${MILEPOST_READ_ONLY:-/dev/null}"
[[ $top && $held ]] || exec git "\${given[@]}"

while (($#)); do
  case $1 in
    --) shift; paths+=("$@"); break ;;
    -) commits+=("@{-1}") ;;
    --source=*) commits+=("\${1#*=}") ;;
    -b | -B | -c | -C | --message | --orphan | -e) shift ;;
    -m) [[ $verb == @(stash|merge) ]] && shift ;;
    --*) words+="$1 " ;;
    -*) for ((at = 1; at < \${#1}; at++)); do words+="-\${1:at:1} "; done ;;
    *) if ask rev-parse -q --verify "$1^{commit}" > /dev/null; then commits+=("$1")
       elif [[ $verb == stash && $words != *" push "* ]]; then words+="$1 "
       elif [[ $verb == @(checkout|switch) ]] && branch=$(ask for-each-ref --count=1 --format='%(refname)' "refs/remotes/*/$1") && [[ $branch ]]; then commits+=("$branch")
       elif [[ $verb != pull ]]; then paths+=("$1"); fi ;;
  esac
  shift
done
has() { for word; do [[ $words == *" $word "* ]] && return; done; }
differing() { ask diff --name-only --no-renames "$@" -- "\${held[@]}"; }
untracked() { ask ls-files --full-name --others "$@" -- "\${held[@]}"; }
arriving() { for commit in "\${commits[@]}"; do differing "\${1//COMMIT/$commit}"; done; }

at_risk() {
  case $verb in
    stash)
      if has pop apply branch; then differing "\${commits:-stash@{0\\}}^!"
      elif ! has list show drop clear create store; then
        differing HEAD
        has -u --include-untracked && untracked --exclude-standard
        has -a --all && untracked
      fi ;;
    reset) has --hard --merge --keep && differing "\${commits:-HEAD}" ;;
    checkout | switch | restore)
      has --staged -S && ! has --worktree -W && return
      if [[ $paths ]]; then differing \${commits:+"$commits"}
      elif has -f --force --discard-changes; then differing "\${commits:-HEAD}"
      else arriving HEAD..COMMIT; fi ;;
    merge | rebase | pull)
      [[ $commits ]] || commits=("@{upstream}")
      has --autostash && differing HEAD
      if [[ $verb == rebase ]]; then arriving HEAD..COMMIT; else arriving HEAD...COMMIT; fi ;;
    cherry-pick | revert) arriving 'COMMIT^!' ;;
    clean) has -n --dry-run || if has -x -X; then untracked; else untracked --exclude-standard; fi ;;
    rm) has --cached -n --dry-run || ask ls-files --full-name -- "\${held[@]}" ;;
  esac
}
files=$(at_risk)
[[ $files && $paths ]] && files=$(ask ls-files --full-name --cached --others -- "\${paths[@]}" | grep -Fx -e "$files")
[[ $files ]] || exec git "\${given[@]}"
echo "git $verb was refused, and nothing was changed: it would have to rewrite files that are read-only here, such as another running subtask's outputs. Name your own files after --, or do without it. Read-only:" $(head -n 10 <<< "$files") >&2
exit 1
`;
