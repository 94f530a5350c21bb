# shellcheck shell=bash
# What a user does with an installation. Each job ends in a number that is known.

fail() {
    echo "FAILED in $PWD: $1" >&2
    exit 1
}

# Usage: expect OUTPUT COMMAND...
expect() {
    local output
    output=$("${@:2}") || fail "${*:2}"
    [[ $output == "$1" ]] || fail "${*:2} printed '$output', not '$1'"
}

# Usage: expect_in PART COMMAND...
expect_in() {
    local output
    output=$("${@:2}") || fail "${*:2}"
    [[ $output == *"$1"* ]] || fail "${*:2} printed '${output:0:500}', without '$1'"
}

# Prints a page's first block of code in a language, so that the trials use what users copy.
example() {
    awk -v fence="\`\`\`$2" '$0 == fence { inside = 1; next } inside && $0 == "```" { exit } inside' \
        "${source:?}"/docs/*/"$1.md"
}

use_program() {
    "$1" scale "${report:?}" --factor 2 -o double
    expect_in $'\n0,,129170,' "$1" dump double.cubex -m visits --inclusive --format csv
}

# Starts the server on a free port, and fetches the page and its script.
use_page() (
    exec 3< <(exec "$1" view --no-open --port 0 "$report")
    server=$!
    trap 'kill "$server"' EXIT
    read -r -t 120 address <&3
    script=$(curl -fsS --noproxy '*' "$address" | grep -o 'assets/[^"]*\.js' | sed -n 1p)
    expect_in "Hot path" curl -fsS --noproxy '*' "$address$script"
)

use_explorer() {
    use_page "$1"
    if [[ -e $source/cube-explorer/web/engine.wasm ]]; then
        "$1" view --export page.html "$report"
        grep -q 'data-packed="engine"' page.html || fail "the exported page has no WebAssembly module"
    else
        echo "SKIPPED cube view --export: there is no WebAssembly target"
    fi
}

use_python() {
    expect "64585 True" "$1/bin/python" -I -c "
import cube_rs
report = cube_rs.open('$report')
print(report.value('visits'), 'Hot path' in report.explore()._page)"
    use_program "$1/bin/cube"
    use_explorer "$1/bin/cube"
}

# Usage: use_crates WHERE [OPTION OF CARGO...], where WHERE is the inside of a dependency's table.
use_crates() {
    mkdir -p client/src
    cp "${here:?}/client.rs" client/src/main.rs
    {
        printf '[package]\nname = "client"\nedition = "2024"\n[dependencies]\n'
        printf "%s = { $1 }\n" cube-analysis cube-timers cuber cubew
    } >client/Cargo.toml
    # The same versions of other crates, which are built already.
    cp "$source/Cargo.lock" client
    # The timers count a visit of their root, and one of `main`.
    expect "15 2" cargo run --release --manifest-path client/Cargo.toml "${@:2}"
}

# Runs the programs write, read and timers of a folder, which are linked `shared` or `static`.
run_c_clients() {
    local name linked
    for name in write read timers; do
        linked=static
        [[ $(readelf -d "$1/$name") != *libcube* ]] || linked=shared
        [[ $linked == "$2" ]] || fail "$1/$name is $linked"
    done
    (
        cd "$1" || exit
        ./write
        expect $'7.75 run\n7.5 run/step' ./read report.cubex
        expect_in "10 steps gave 120.9" ./timers
        expect_in "/solve" ./read solver.cubex
    )
}

# shellcheck disable=SC2046 # The flags are several words.
use_c_libraries() {
    local config=$1/bin/cubew-config linked static client
    local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
    example c-writer c >write.c
    example c-reader c >read.c
    example timers c >timers.c
    cp "$here/CMakeLists.txt" .
    cmake -S . -B cmake -DCMAKE_PREFIX_PATH="$1" >/dev/null
    cmake --build cmake >/dev/null
    for linked in shared static; do
        run_c_clients cmake/$linked $linked
        static=()
        [[ $linked == shared ]] || static=(--static)
        mkdir $linked
        for client in write:cubew read:cuber timers:cube_timers; do
            cc "${static[@]}" "${client%:*}.c" -o "$linked/${client%:*}" \
                $(pkg-config "${static[@]}" --cflags --libs "${client#*:}")
        done
        run_c_clients $linked $linked
        rm $linked/*.cubex
        cc "${static[@]}" $("$config" --cflags) write.c -o $linked/write \
            $("$config" --ldflags) $("$config" --libs)
        run_c_clients $linked $linked
    done
}
