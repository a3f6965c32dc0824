//! No bytes make a binary reader panic, and what it accepts reads back the same once written.

#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use plylab_samples::{Conversion, Format, Inputs, Unfit, Watch};

fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    for format in [Format::Viri, Format::Bullet, Format::Marlin] {
        let [given, once, twice] = [0, 1, 2].map(|n| folder.path().join(format!("{n}.{format}")));
        let rewrite = |from, to| {
            let mut conversion = Conversion::new(Inputs::new([from]), format, to);
            conversion.keep = Unfit::ALL.into();
            conversion.run(&Watch::default())
        };
        fs::write(&given, bytes).unwrap();
        if rewrite(&given, &once).is_ok() {
            rewrite(&once, &twice).unwrap();
            assert_eq!(fs::read(once).unwrap(), fs::read(twice).unwrap());
        }
    }
});
