//! `civmod completions`.

use std::io::Write;

use anyhow::Result;
use clap_complete::Shell;

use super::output::{Output, Verdict};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, mut program: clap::Command, output: &mut Output) -> Result<Verdict> {
    // The generator panics when it cannot write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut program, "civmod", &mut script);
    output.write_all(&script)?;
    Ok(Verdict::Passed)
}
