//! Running a program that may use named files in place of stdin and stdout.

use crate::Settings;
use crate::run::Scratch;
use crate::text::save;
use anyhow::Result;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::Command;

/// The fresh folder in which a program runs if its problem has named files. Otherwise there is
/// none.
pub struct WorkingFolder {
    /// The file that the program must write, if its output is not on stdout.
    pub output: Option<PathBuf>,
    _scratch: Option<Scratch>,
}

impl WorkingFolder {
    /// Makes the folder, sets `program` to run in it, and saves `input` there if the problem has an
    /// input file. Also returns the program's stdin, which is then empty.
    pub fn prepare(
        settings: &Settings,
        program: &mut Command,
        mut input: Box<dyn Read>,
    ) -> Result<(WorkingFolder, Box<dyn Read>)> {
        if !settings.uses_files() {
            return Ok((WorkingFolder { output: None, _scratch: None }, input));
        }
        let scratch = Scratch::new()?;
        program.current_dir(&*scratch);
        if let Some(name) = &settings.input_file {
            save(input, scratch.join(name))?;
            input = Box::new(io::empty());
        }
        let output = settings.output_file.as_ref().map(|name| scratch.join(name));
        Ok((WorkingFolder { output, _scratch: Some(scratch) }, input))
    }

    pub fn output_size(&self) -> u64 {
        self.output.as_ref().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len())
    }
}
