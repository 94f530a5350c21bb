//! The ways in which a build finds and links the library.

use crate::client::{Client, row};

#[test]
fn the_libraries_define_what_the_header_declares_and_no_more() {
    let Some(client) = Client::new() else { return };
    let declared = client.succeed(
        "grep -oE 'cubew?_[a-z0-9_]+\\(' \"$PREFIX\"/include/cubew/cubew.h | tr -d '(' | sort",
    );
    for library in ["-D libcube4w.so.12", "-D libcubew.so", "-g libcube4w.a", "-g libcubew.a"] {
        let script = format!(
            "cd \"$PREFIX\"/lib; nm --defined-only {library} | awk '$3 {{ print $3 }}' | sort"
        );
        assert_eq!(client.succeed(&script), declared, "{library}");
    }
    assert!(client.succeed("readelf -d \"$PREFIX\"/lib/libcubew.so").contains("[libcube4w.so.12]"));
}

#[test]
fn cubew_config_answers_like_the_original() {
    let Some(client) = Client::new() else { return };
    let ask = |options| client.succeed(&format!("cubew-config {options}"));
    let lib = client.prefix.canonicalize().unwrap().join("lib");
    assert_eq!(ask("--backend --libs --interface-version --target mic"), "12:2:4\n");
    assert_eq!(ask("--ltldflags"), format!(" -L{0} -R{0}\n", lib.display()));
    assert_eq!(ask("--features compressions"), "zlib\n");
    for wrong in ["", "--colour", "--features", "--features=x", "--backend"] {
        let output = client.run(&format!("cubew-config {wrong}"));
        assert_eq!(output.status.code(), Some(1), "{wrong}");
        assert!(output.stdout.is_empty() && !output.stderr.is_empty(), "{wrong}");
    }
}

#[test]
fn a_moved_installation_serves_every_build_system() {
    let Some(client) = Client::new() else { return };
    client.succeed("mkdir -p new/bin; cp -RP \"$PREFIX\"/lib \"$PREFIX\"/include new; cp \"$PREFIX\"/bin/cubew-config new/bin");
    assert!(client.succeed("new/bin/cubew-config --include").ends_with("/new/include/cubew\n"));
    for script in [
        "c=new/bin/cubew-config; cc -static \"$PROGRAMS\"/rows.c $($c --cflags) $($c --ldflags) $($c --libs); ./a.out",
        "cc \"$PROGRAMS\"/rows.c $(PKG_CONFIG_PATH=$PWD/new/lib/pkgconfig pkg-config --cflags --libs cubew)
         ./a.out",
        "cmake -S \"$PROGRAMS\" -B b -DCMAKE_PREFIX_PATH=\"$PWD\"/new; cmake --build b; b/cube4w",
        "b/cube4w_static",
    ] {
        client.succeed(&format!("rm -f report.cubex; {script}"));
        assert_eq!(row(&client.report(), "raw", 3), [1.0, 2.0, 3.0, 4.0]);
    }
}
