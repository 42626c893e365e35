# shellcheck shell=bash disable=SC2034
# Shared by ./run, ./test and scripts/*, which source it from the repository's root.

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_root() { [[ $(id -u) == 0 ]]; }

tools=$PWD/.tools
export PATH=$tools/bin:$tools/node/bin:$PATH:$HOME/.cargo/bin:/usr/sbin

# Where a server's programs go. Under root they run as nobody, who may be barred from this checkout.
server_tools=$tools
if is_root && have setpriv && ! setpriv --reuid=nobody test -x "$PWD" 2>/dev/null; then
  server_tools=/var/cache/hookpost
fi

# apt_install PACKAGE...: fails where there is no apt, or no right to use it without a password.
apt_install() {
  have apt-get || return 1
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  if ! is_root; then
    sudo -n true 2>/dev/null || return 1
    apt=(sudo "${apt[@]}")
  fi
  say "Installing $* with apt"
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "$@" >&2
}

# conda_install DIRECTORY SPEC...: installs from conda-forge, which needs no root.
conda_install() {
  local directory=$1 conda
  shift
  [[ -e $directory/.installed ]] && return
  for conda in micromamba mamba conda; do
    have "$conda" || continue
    say "Installing $* from conda-forge into $directory"
    rm -rf "$directory"
    "$conda" create -q -y -p "$directory" --override-channels -c conda-forge "$@" >&2 || return 1
    touch "$directory/.installed"
    return
  done
  return 1
}

# need PROGRAM DEBIAN_PACKAGE [CONDA_SPEC]: puts PROGRAM on the PATH. Either source may be "".
need() {
  local program=$1 debian=$2 conda=${3:-}
  have "$program" && return
  [[ -n $debian ]] && apt_install "$debian" && return
  if [[ -n $conda ]] && conda_install "$tools/$program" "$conda"; then
    mkdir -p "$tools/bin"
    ln -sf "../$program/bin/$program" "$tools/bin/$program"
    return
  fi
  die "$program is missing. Install it${debian:+ (apt install $debian)}${conda:+, or install micromamba and run this again}."
}

need_rust() {
  have cargo || die "Rust is missing. Install it from https://rustup.rs, and run this again."
  need cc build-essential
  # On macOS, the build finds Homebrew's OpenSSL by itself.
  [[ $OSTYPE != linux* || -n ${OPENSSL_DIR:-} ]] || pkg-config --exists openssl 2>/dev/null ||
    apt_install libssl-dev pkg-config ||
    die "OpenSSL's headers are missing. Install them (apt install libssl-dev pkg-config," \
      "dnf install openssl-devel pkgconf)."
}

wasm_target=wasm32-unknown-unknown

# Leaves a Rust with the WebAssembly target first on the PATH, or fails.
need_wasm_target() {
  local conda=$tools/rust-wasm
  [[ -d $(rustc --print target-libdir --target $wasm_target) ]] && return
  [[ ! -d $conda ]] && have rustup && rustup target add $wasm_target && return
  conda_install "$conda" rust=1.96.0 rust-std-$wasm_target=1.96.0 && PATH=$conda/bin:$PATH
}

need_node() {
  have npm && node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 100 + +b < 2019 ? 1 : 0)' && return
  conda_install "$tools/node" "nodejs=22" ||
    die "Node.js 20.19 or later is missing. Install it from https://nodejs.org, or install micromamba and run this again."
}

# npm_install DIRECTORY: installs its packages, unless they are already those of its lockfile.
npm_install() {
  local lockfile=$1/package-lock.json installed=$1/node_modules/.installed-lock.json
  cmp -s "$lockfile" "$installed" && return
  # An npm that calls this, such as `npm pack --dry-run`, hands its flags down.
  npm ci --prefix "$1" --include=dev --dry-run=false --no-audit --no-fund >&2
  cp "$lockfile" "$installed"
}

# pip_install ENVIRONMENT REQUIREMENTS: makes a virtual environment, unless it already has just those.
pip_install() {
  local environment=$1 requirements=$2
  cmp -s "$requirements" "$environment/installed.txt" && return
  need python3 python3 python
  python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv ||
    die "Python's venv module is missing. Install it (apt install python3-venv)."
  python3 -m venv --clear "$environment"
  "$environment/bin/pip" install --quiet --disable-pip-version-check -r "$requirements" >&2
  cp "$requirements" "$environment/installed.txt"
}

# postgres_bin [MAJOR]: prints the directory of an installed server's programs.
postgres_bin() {
  local major=${1:-} directory version
  for directory in "$(dirname "$(readlink -f "$(command -v initdb || echo /)")")" /usr/lib/postgresql/*/bin \
    /usr/pgsql-*/bin {/opt/homebrew,/usr/local}/opt/postgresql*/bin \
    /Applications/Postgres.app/Contents/Versions/*/bin "$server_tools"/postgresql-*/bin; do
    [[ -x $directory/initdb && $("$directory/postgres" --version 2>/dev/null) =~ [0-9]+ ]] || continue
    version=${BASH_REMATCH[0]}
    if ((version >= 15 && version == ${major:-version})); then
      echo "$directory"
      return
    fi
  done
  return 1
}

# need_postgres [MAJOR]: the same, installing the server if it is missing.
need_postgres() {
  local major=${1:-}
  postgres_bin "$major" && return
  # conda-forge first: Debian's package also creates and starts a server for the whole machine.
  conda_install "$server_tools/postgresql-${major:-18}" "postgresql=${major:-18}" ||
    apt_install "postgresql${major:+-$major}" || true
  postgres_bin "$major" ||
    die "PostgreSQL ${major:-15 or later} is missing. Install it (apt install postgresql${major:+-$major}," \
      "brew install postgresql@${major:-18}), or install micromamba and run this again."
}

# The rest is for the tests.

cores=$(getconf _NPROCESSORS_ONLN)
test_logs=${CARGO_TARGET_DIR:-target}/test-logs
# The oldest and the newest that Hookpost supports.
postgres_majors=(15 18)

is_full() { [[ -n ${HOOKPOST_TEST_FULL:-} ]]; }

# is_any_of "WORD..." CANDIDATE...
is_any_of() {
  local candidate
  for candidate in "${@:2}"; do
    [[ " $1 " == *" $candidate "* ]] && return
  done
  return 1
}

# skipped WHY: notes a check that cannot run on this machine. Under CI that is a failure.
skipped() {
  [[ -z ${CI:-} ]] || die "no check may be skipped under CI: $*"
  mkdir -p "$test_logs"
  echo "SKIPPED: $*" | tee -a "$test_logs/skipped" >&2
}

# Prints the directory of the server that the tests run on.
test_postgres() {
  if [[ -n ${HOOKPOST_PG_BIN:-} ]]; then
    echo "$HOOKPOST_PG_BIN"
  else
    postgres_bin "${postgres_majors[0]}" || need_postgres ""
  fi
}

use_test_postgres() {
  HOOKPOST_PG_BIN=$(test_postgres)
  export HOOKPOST_PG_BIN
}

postgres_with_plpgsql_check() {
  local major directory
  for ((major = postgres_majors[0]; major <= postgres_majors[1]; major++)); do
    directory=$(postgres_bin "$major") || continue
    if compgen -G "$directory/../lib/plpgsql_check.*" >/dev/null; then
      echo "$directory"
      return
    fi
  done
  return 1
}

# The tests mostly wait, so more run at once than there are cores.
cargo_test() {
  RUST_TEST_THREADS=${RUST_TEST_THREADS:-$((cores * 3))} cargo test --locked --workspace "$@"
}

# node_test ARGUMENT...: Node's test runner. A test that skips itself counts as `skipped`, unless its
# reason starts with "full:".
node_test() {
  local report skips test status=0
  report=$(mktemp)
  node --import tsx --test --test-reporter spec --test-reporter-destination stdout \
    --test-reporter tap --test-reporter-destination "$report" "$@" || status=$?
  skips=$(sed -n '/# SKIP full:/d; s/^ *ok [0-9]* - \(.*\) # SKIP */\1: /p' "$report")
  rm "$report"
  while read -r test; do
    [[ -z $test ]] || skipped "$test"
  done <<<"$skips"
  return "$status"
}
