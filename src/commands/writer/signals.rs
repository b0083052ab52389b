//! Defers the signals that would end the process in the middle of a write.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use parking_lot::{Mutex, MutexGuard};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

#[cfg(unix)]
const SIGNALS: [i32; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [i32; 2] = [SIGINT, SIGTERM];

static WRITE_LOCK: Mutex<()> = Mutex::new(());
static HANDLERS: LazyLock<Handlers> = LazyLock::new(Handlers::install);

/// While this exists, a termination signal is only recorded. It takes effect when this is dropped.
pub struct DeferredSignals {
    _lock: MutexGuard<'static, ()>,
}

/// A signal mask would cover only one thread, so the signals get handlers instead.
struct Handlers {
    /// Whether a signal has its default effect.
    is_idle: Arc<AtomicBool>,
    /// The last signal that arrived, or 0.
    pending_signal: Arc<AtomicUsize>,
}

/// Blocks until no thread is in the middle of a write.
pub fn wait_for_writes() {
    drop(WRITE_LOCK.lock());
}

impl DeferredSignals {
    pub fn new() -> Self {
        let lock = WRITE_LOCK.lock();
        HANDLERS.is_idle.store(false, Ordering::SeqCst);
        Self { _lock: lock }
    }

    #[expect(clippy::unused_self, reason = "a signal can be pending only while `self` exists")]
    pub fn is_pending(&self) -> bool {
        HANDLERS.pending_signal.load(Ordering::SeqCst) != 0
    }
}

impl Drop for DeferredSignals {
    fn drop(&mut self) {
        HANDLERS.is_idle.store(true, Ordering::SeqCst);
        let signal = HANDLERS.pending_signal.swap(0, Ordering::SeqCst);
        if signal != 0 {
            low_level::emulate_default_handler(signal as i32).expect("the signal is a known one");
        }
    }
}

impl Handlers {
    fn install() -> Self {
        let is_idle = Arc::new(AtomicBool::new(true));
        let pending_signal = Arc::new(AtomicUsize::new(0));
        for signal in SIGNALS {
            flag::register_conditional_default(signal, is_idle.clone())
                .and_then(|_| flag::register_usize(signal, pending_signal.clone(), signal as usize))
                .expect("termination signals can be handled");
        }
        Self { is_idle, pending_signal }
    }
}
