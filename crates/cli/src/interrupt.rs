//! Ctrl-C.
//!
//! Whatever is worth keeping is stored as it is made, so there is nothing to wait for.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::output::Outcome;

/// From now on, Ctrl-C or a request to end deletes what is half written, and then ends the process as it would have.
pub(crate) fn listen() -> Outcome {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            let _no_more_writing = noteshift::io::discard_drafts();
            // Dying of the signal, and not with a status, also stops a shell's loop. It does not return.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
    Ok(())
}
