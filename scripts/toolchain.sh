# shellcheck shell=bash
# Finds the tools that Mayfly is built with, and installs missing ones. Sourced, with $root set.

readonly JAVA_RELEASE=25
readonly TOOLS="${HOME:-/nonexistent}/.cache/mayfly"

say() { echo "mayfly: $*" >&2; }
die() { say "$@"; exit 1; }

# install_package FOLDER SPEC: installs from conda-forge into $TOOLS/FOLDER, which needs no root.
install_package() {
  local manager
  for manager in micromamba mamba conda; do
    if command -v "$manager" >/dev/null; then
      say "installing $2 into $TOOLS/$1"
      "$manager" create --yes --quiet --prefix "$TOOLS/$1" --override-channels -c conda-forge "$2" >&2 </dev/null
      return
    fi
  done
  return 1
}

# Reads the JDK's release file, because asking a JVM would add to every start.
is_jdk() {
  [[ -x $1/bin/javac && -r $1/release && $(<"$1/release") =~ JAVA_VERSION=\"([0-9]+) ]] &&
    ((BASH_REMATCH[1] >= JAVA_RELEASE))
}

find_jdk() {
  local home on_path
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" "$TOOLS/jdk/lib/jvm" /usr/lib/jvm/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
    if is_jdk "$home"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

need_jdk() {
  find_jdk || { install_package jdk "openjdk=$JAVA_RELEASE" && find_jdk; } ||
    die "no JDK $JAVA_RELEASE found. Install one (apt install openjdk-$JAVA_RELEASE-jdk-headless, brew install" \
      "openjdk@$JAVA_RELEASE or sdk install java) and set JAVA_HOME if it is in an unusual place."
}

maven() {
  local program
  if ! program=$(command -v mvn); then
    program=$TOOLS/maven/bin/mvn
    [[ -x $program ]] || install_package maven maven ||
      die "Maven is needed to build. Install it (apt install maven, or brew install maven)."
  fi
  (cd "$root" && "$program" --batch-mode --no-transfer-progress "$@" </dev/null)
}

# is_stale FILE MODULE...: whether FILE is missing or older than the modules' sources.
# Folders count too, so that a deleted source is noticed.
is_stale() {
  local product=$1 module sources=("$root/pom.xml")
  for module in "${@:2}"; do
    sources+=("$root/$module/pom.xml")
    [[ ! -d $root/$module/src/main ]] || sources+=("$root/$module/src/main")
  done
  [[ ! -f $product || -n $(find "${sources[@]}" -newer "$product" -print -quit) ]]
}
