#!/bin/sh
# Installs or upgrades Inkwell, without root.
#
#   INKWELL_RELEASE_URL   where the release's files are (required)
#   INKWELL_INSTALL_DIR   where the executable goes (default: where it is now, else ~/.local/bin)
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

platform() {
  case "$(uname -s)" in
    Linux) system=linux ;;
    Darwin) system=darwin ;;
    *) fail "there is no build for $(uname -s); on Windows download inkwell-windows-x64.exe, elsewhere build from source." ;;
  esac
  case "$(uname -m)" in
    x86_64 | amd64) processor=x64 ;;
    aarch64 | arm64) processor=arm64 ;;
    *) fail "there is no build for $(uname -m); build from source." ;;
  esac
  # A shell under Rosetta reports x86_64 on an Arm Mac.
  if [ "$system" = darwin ] && [ "$(sysctl -n sysctl.proc_translated 2>/dev/null)" = 1 ]; then processor=arm64; fi
  echo "$system-$processor"
}

download() {
  if has curl; then
    curl -fsSL --retry 2 -o "$work/$1" --url "$release/$1"
  elif has wget; then
    wget -q -O "$work/$1" -- "$release/$1"
  else
    fail "neither curl nor wget is installed; install one."
  fi || fail "could not download $release/$1; check INKWELL_RELEASE_URL."
}

checksum() {
  if has sha256sum; then
    sha256sum <"$1"
  elif has shasum; then
    shasum -a 256 <"$1"
  else
    fail "neither sha256sum nor shasum is installed; install one."
  fi
}

default_folder() {
  present=$(command -v inkwell || true)
  # A symlink belongs to a package manager.
  if [ -f "$present" ] && [ ! -L "$present" ] && [ -w "$(dirname "$present")" ]; then
    dirname "$present"
  else
    echo "$HOME/.local/bin"
  fi
}

# In a function, so that a download of this script that is cut short runs nothing.
main() {
  release=${INKWELL_RELEASE_URL:-}
  [ -n "$release" ] || fail "INKWELL_RELEASE_URL is not set; set it to the address that holds SHA256SUMS."
  release=${release%/}
  target=$(platform)
  archive="inkwell-$target.gz"
  folder=${INKWELL_INSTALL_DIR:-$(default_folder)}

  # Beside the destination, so that the last step is a rename, which running servers survive.
  { mkdir -p "$folder" && work=$(mktemp -d "$folder/.inkwell-install.XXXXXX"); } ||
    fail "cannot write to $folder; set INKWELL_INSTALL_DIR to a folder of yours."
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' INT TERM

  download SHA256SUMS
  download "$archive"
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$work/SHA256SUMS")
  actual=$(checksum "$work/$archive")
  [ "${actual%% *}" = "$expected" ] || fail "$archive does not match SHA256SUMS, so nothing was installed; try again."

  gzip -dc <"$work/$archive" >"$work/inkwell"
  chmod 755 "$work/inkwell"
  version=$("$work/inkwell" --version) || fail "the $target build does not run here (Linux needs glibc); build from source."
  mv -f "$work/inkwell" "$folder/inkwell"

  echo "Installed $version as $folder/inkwell"
  case ":$PATH:" in
    *":$folder:"*) ;;
    *) echo "Add $folder to your PATH." ;;
  esac
  echo "Next, connect your agents: inkwell setup"
}

main
