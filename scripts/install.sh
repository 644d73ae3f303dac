#!/bin/sh
# Installs hookwarden for the current user.
#
#   sh install.sh [RELEASE]
#
# RELEASE is the URL or folder that holds the archives and SHA256SUMS. It defaults to
# $HOOKWARDEN_RELEASE, then to this script's own folder. The binary goes to $HOOKWARDEN_BIN_DIR,
# by default ~/.local/bin.
set -eu

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

release=${1:-${HOOKWARDEN_RELEASE:-}}
if [ -z "$release" ]; then
  release=$(dirname "$0")
  [ -f "$release/SHA256SUMS" ] || fail "name the release's URL or folder, or set HOOKWARDEN_RELEASE"
fi
bin=${HOOKWARDEN_BIN_DIR:-${HOME:?}/.local/bin}

case $(uname -s) in
  Linux) system=linux ;;
  Darwin) system=macos ;;
  *) fail "there is no download for $(uname -s); on Windows use install.ps1" ;;
esac
case $(uname -m) in
  x86_64 | amd64) processor=x64 ;;
  aarch64 | arm64) processor=arm64 ;;
  *) fail "there is no download for $(uname -m)" ;;
esac
archive=hookwarden-$system-$processor.tar.gz

# The work folder is beside the target, so that the last step is one rename.
mkdir -p "$bin"
work=$(mktemp -d "$bin/.hookwarden.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

fetch() {
  case $release in
    http://* | https://*)
      if command -v curl >/dev/null; then
        curl -fsSL -o "$work/$1" "${release%/}/$1"
      else
        wget -q -O "$work/$1" "${release%/}/$1"
      fi
      ;;
    *) cp "${release#file://}/$1" "$work/$1" ;;
  esac || fail "cannot fetch $1 from $release"
}

fetch SHA256SUMS
fetch "$archive"

expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/SHA256SUMS")
[ -n "$expected" ] || fail "SHA256SUMS does not list $archive"
if command -v sha256sum >/dev/null; then
  actual=$(sha256sum <"$work/$archive")
else
  actual=$(shasum -a 256 <"$work/$archive")
fi
[ "${actual%% *}" = "$expected" ] || fail "the checksum of $archive is wrong; nothing was installed"

tar -xzf "$work/$archive" -C "$work" --no-same-owner hookwarden
version=$("$work/hookwarden" --version) || fail "the binary does not run here; nothing was installed"
mv -f "$work/hookwarden" "$bin/hookwarden"

printf 'Installed %s in %s\n' "$version" "$bin"
case :$PATH: in
  *:"$bin":*) echo 'To register its hooks: hookwarden install' ;;
  *) printf 'That folder is not on PATH. To register its hooks: "%s/hookwarden" install\n' "$bin" ;;
esac
