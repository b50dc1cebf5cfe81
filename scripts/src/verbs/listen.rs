//! `cargo judge listen`

use crate::intake;
use anyhow::Result;
use judge_tests::Workspace;

pub fn run(workspace: &Workspace, port: u16) -> Result<()> {
    let (sender, tasks) = std::sync::mpsc::channel();
    intake::serve(port, move |task| drop(sender.send(task)))?;
    tasks.into_iter().for_each(|task| intake::accept(workspace, task));
    Ok(())
}
