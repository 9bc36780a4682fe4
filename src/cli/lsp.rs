//! `civmod lsp`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::{Context, Result};
use lsp_server::Connection;

use super::options::{Global, Mods};
use super::output::Verdict;
use crate::lsp::{Host, serve};

#[derive(clap::Args)]
pub struct Args {
    /// Another mod to load along, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "OTHER_MOD")]
    with: Vec<PathBuf>,
    /// Also show notes: what is unusual, or rests on a guess about the engine
    #[arg(long)]
    notes: bool,
    /// Some editors pass this. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
    /// Some editors pass this. The server ends when its input does.
    #[arg(long = "clientProcessId", hide = true, value_name = "PID")]
    client_process_id: Option<u32>,
}

pub fn run(args: &Args, global: &Global) -> Result<Verdict> {
    if io::stdin().is_terminal() {
        eprintln!("This command waits for an editor to speak to it. In a terminal, use `civmod check --watch`.");
    }
    let mods = Mods { paths: Vec::new(), with: args.with.clone() };
    let host = Host {
        open_game: &|config| global.open_game(config),
        inputs: &|config| mods.inputs(config),
        notes: args.notes,
    };
    let (connection, threads) = Connection::stdio();
    let was_shut_down = serve(&connection, &host).context("the editor broke the protocol")?;
    drop(connection);
    threads.join().context("cannot read the editor's messages")?;
    Ok(Verdict::failed_if(!was_shut_down))
}
