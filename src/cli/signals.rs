//! The signals that ask a command to stop.

use tokio::signal::unix::{SignalKind, signal};

use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// Ctrl-C: a person wants it stopped.
    Interrupt,
    Terminate,
}

/// Calls `stop` on the first signal. A second ends the process, which is as safe as `kill -9`. A hang-up is ignored,
/// so that a dropped SSH session does not stop a load.
pub fn on_stop(stop: impl FnOnce(Stop) + Send + 'static) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let listen = |kind| runtime.block_on(async { signal(kind) });
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    drop(listen(SignalKind::hangup())?);
    std::thread::spawn(move || {
        let mut next = || {
            runtime.block_on(async {
                tokio::select! {
                    _ = interrupt.recv() => Stop::Interrupt,
                    _ = terminate.recv() => Stop::Terminate,
                }
            })
        };
        stop(next());
        next();
        std::process::exit(1);
    });
    Ok(())
}
