//! The library's input and output beside std's and proconio's.

use crate::io_jobs::DATA;
use crate::measure::{Program, Sink, compare, print_heading};
use anyhow::{Result, ensure};
use std::fs::File;

pub fn print() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (empty, input) = (&folder.path().join("empty"), &folder.path().join("input"));
    File::create(empty)?;
    print_heading("input and output", &["null device"]);
    for data in DATA {
        let job = |label, program| Program::own(label, &["job", program, data]);
        let writers = [job("std", "write-std")?, job("kit", "write-kit")?];
        let readers =
            [job("std", "read-std")?, job("proconio", "read-proconio")?, job("kit", "read-kit")?];
        ensure!(writers[0].command().stdout(File::create(input)?).status()?.success());
        compare(&format!("read {data}"), &readers, input, &[Sink::Null])?;
        compare(&format!("write {data}"), &writers, empty, &[Sink::Null])?;
    }
    Ok(())
}
