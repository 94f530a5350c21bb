#!/usr/bin/env bash
# Installs the last commit by each route of docs/guides/install.md, outside the checkout, and uses the result.
# Usage: run.sh [ROUTE...]. With TRIALS_DIR the work is kept there, and a second run builds less.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/install/jobs.sh
. "$here/jobs.sh"

route_c_alone() {
    without "node npm java javac mvn" make -C "$source" install-c install-timers PREFIX="$PWD/prefix"
    [[ $(cd prefix/bin && echo *) == "cubelib-config cubew-config" ]] ||
        fail "more than the C libraries were installed"
    use_c_libraries "$PWD/prefix"
}

route_pip() {
    git -C "$source" clean -qfdx
    python3 -m venv venv
    venv/bin/pip install --quiet "$source/bindings/python[notebook]"
    use_python "$PWD/venv"
}

route_wheel() {
    python3 -m venv venv
    venv/bin/pip wheel --quiet --no-deps "$source/bindings/python"
    without "cargo rustc make node npm" venv/bin/pip install --quiet "$(echo cube_rs-*.whl)[notebook]"
    use_python "$PWD/venv"
}

route_destdir() {
    # A site's strict umask must not lock its users out.
    (umask 077 && make -C "$source" install PREFIX=/opt/cube-rs DESTDIR="$PWD/root")
    [[ $(echo root/*/*) == root/opt/cube-rs ]] || fail "something lies outside PREFIX"
    mv root/opt/cube-rs moved
    expect "" find moved ! -type l ! -perm -o=r -o -type d ! -perm -o=x -o -xtype l -o -lname '/*'
    local path
    for path in "$work" "$CARGO_TARGET_DIR" "$cargo_home" /opt/cube-rs; do
        if grep -rlF "$path" moved; then fail "these files hold the path $path"; fi
    done

    use_c_libraries "$PWD/moved"
    use_program moved/bin/cube
    use_explorer moved/bin/cube
    expect "0,30.988" sh -c "moved/bin/cube_dump -m time -c 0 -z incl -t aggr -s csv2 $report | sed 1d"
    expect_in "total 30.988 sec" \
        java -cp moved/share/java/CubeReader.jar "$source/bindings/java/examples/Hotspots.java" "$report"
    for path in moved/bin/*; do PATH=$PWD/moved/bin:$PATH man --where "${path##*/}"; done |
        expect "" sed "\|^$PWD/moved/share/man/|d"
    for path in moved/share/man/man1/*; do expect "" sh -c "groff -man -ww -z -Tutf8 $path 2>&1"; done
}

route_maven() {
    local -x MAVEN_OPTS=-Dmaven.repo.local=$PWD/repository
    make -C "$source" install-maven
    mkdir -p src/main/java
    cp "$here/pom.xml" .
    cp "$source/bindings/java/examples/Hotspots.java" src/main/java
    mvn --batch-mode --quiet compile
    expect_in "total 30.988 sec" \
        java -cp "target/classes:$(echo repository/cube-rs/cube-reader/*/*.jar)" Hotspots "$report"
}

route_crates() {
    make -C "$source" crates
    cp "$CARGO_TARGET_DIR"/package/*.crate .
    local archive
    for archive in *.crate; do
        # A package has fixed file times, with which Cargo would keep the build of an earlier trial.
        tar --touch -xf "$archive"
        [[ -s ${archive%.crate}/LICENSE ]] || fail "$archive has no licence"
        (($(stat -c %s "$archive") < 10000000)) || fail "$archive is too large for a registry"
        echo "patch.crates-io.${archive%-*}.path = '$PWD/${archive%.crate}'"
    done >patches.toml
    without "node npm" cargo install --path cube-cli-*/ --config patches.toml --root prefix
    use_program prefix/bin/cube
    use_explorer prefix/bin/cube
    use_crates 'version = "0.1"' --config patches.toml
}

route_git() {
    # In a shared folder Cargo would take what the other routes built for its own.
    local -x CARGO_TARGET_DIR=$PWD/target
    local install=(cargo install --locked --git "file://$source" cube-cli --root prefix --force)
    without "node npm" "${install[@]}"
    use_program prefix/bin/cube
    expect_in "install Node.js" sh -c "timeout 60 prefix/bin/cube view --no-open $report 2>&1; [ \$? = 1 ]"
    cargo clean --release --manifest-path "$source/Cargo.toml" -p cube-explorer
    "${install[@]}"
    use_page prefix/bin/cube
    use_crates "git = \"file://$source\""
}

# Runs a command on a PATH that lacks some programs.
without() {
    local programs folder name
    programs=$(mktemp -d "$PWD/path.XXXX")
    while read -r folder; do
        [[ ! -d $folder ]] || find "$folder/" -maxdepth 1 ! -type d -exec ln -sf -t "$programs" {} +
    done < <(tr : '\n' <<<"$PATH" | tac)
    for name in $1; do rm -f "$programs/$name"; done
    PATH=$programs "${@:2}"
}

repository=$(git -C "$here" rev-parse --show-toplevel)
work=${TRIALS_DIR:-$(mktemp -d)}
[[ -n ${TRIALS_DIR:-} ]] || trap 'rm -rf "$work"' EXIT
source=$work/source
report=$source/tests/stored/0.1/plain.cubex
cargo_home=${CARGO_HOME:-$HOME/.cargo}

# The routes differ in what they find, not in how fast the result runs.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=false CARGO_TERM_QUIET=true
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$work/target}
unset MAKEFLAGS MAKELEVEL RUSTC_WRAPPER

git init -q "$source"
git -C "$source" fetch -q "$repository" HEAD
git -C "$source" checkout -q --force -B main FETCH_HEAD

# Cargo alone hides no paths, so its routes come after the one that looks for them.
routes=(c-alone pip wheel destdir maven crates git)
(($# == 0)) || routes=("$@")
for route in "${routes[@]}"; do
    declare -F "route_${route/-/_}" >/dev/null || fail "there is no route '$route'"
    rm -rf "${work:?}/$route"
    mkdir "$work/$route"
    cd "$work/$route"
    "route_${route/-/_}"
    echo "PASSED $route"
done
