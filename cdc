#!/usr/bin/env bash
# Runs the command line, and builds it first when it is missing or older than its sources.
# The JVM is started by the script that the archive has too: cdc-cli/src/main/archive/bin/cdc.
set -euo pipefail

self=$0
while [[ -L $self ]]; do
  link=$(readlink -- "$self")
  [[ $link == /* ]] && self=$link || self=$(dirname -- "$self")/$link
done
root=$(CDPATH='' cd -P -- "$(dirname -- "$self")" && pwd)
home=$root/cdc-cli/target/launcher

fail() {
  printf '%s\nFix: %s\n' "$1" "$2" >&2
  exit 1
}

# Folders count too, since deleting a file changes only its folder.
is_stale() {
  [[ ! -e $home/built ||
    -n $(find "$root/pom.xml" "$root"/cdc-*/pom.xml "$root"/cdc-*/src/main -newer "$home/built" -print -quit) ]]
}

build() (
  exec 9<"$root/pom.xml" </dev/null >&2
  if command -v flock >/dev/null; then flock 9; else perl -e 'open(my $f, "<&=", 9); flock($f, 2)'; fi
  is_stale || exit 0
  command -v mvn >/dev/null || fail "cdc must be built, and mvn is not on the PATH." "install Maven 3.8 or later."
  echo "Building cdc..."
  cd "$root"
  rm -rf "$home.new"
  mkdir -p "$home.new"
  touch "$home.new/started" # an edit made during the build is then newer
  if ! mvn -B -q -Plauncher -pl cdc-cli -am -Dmaven.test.skip package >"$home.new/log" 2>&1; then
    cat "$home.new/log"
    fail "The build failed." "see Maven's output above. It needs a JDK 17 or later."
  fi
  cp cdc-cli/target/cdc-cli.jar "$home.new/lib/"
  cp -R cdc-cli/src/main/archive/bin "$home.new/"
  rm -rf "$home"
  mv "$home.new" "$home"
  "$BASH" "$home/bin/cdc" --prepare
  mv "$home/started" "$home/built"
)

if is_stale; then build; fi
exec "$BASH" "$home/bin/cdc" "$@"
