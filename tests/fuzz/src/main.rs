//! With the feature `libfuzzer`, fuzzes the target `FUZZ_TARGET` from the folder `FUZZ_INPUTS`.
//! Without it, runs that target on the files that are named, to look into a finding.

#![cfg_attr(feature = "libfuzzer", no_main)]

use std::sync::LazyLock;
use std::{env, fs};

use cube_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("FUZZ_TARGET names a target")
});

#[cfg(feature = "libfuzzer")]
libfuzzer_sys::fuzz_target!(
    init: {
        let folder = env::var("FUZZ_INPUTS").expect("FUZZ_INPUTS names a folder");
        for (number, seed) in (TARGET.seeds)().iter().enumerate() {
            fs::write(format!("{folder}/seed-{number}"), seed).expect("the folder exists");
        }
    },
    |input: &[u8]| drop((TARGET.run)(input))
);

#[cfg(not(feature = "libfuzzer"))]
fn main() -> std::io::Result<()> {
    for file in env::args().skip(1) {
        println!("{file}: {:?}", (TARGET.run)(&fs::read(&file)?));
    }
    Ok(())
}
