//! Drives `faultsmith lsp` through the protocol.

mod buffers;
mod deriving;
mod disk;
mod extensions;
mod first_seed;
mod front_ends;
mod machine_files;
mod models;
mod protocol;
mod seeding;
mod settings;
mod soak;
#[path = "../support/mod.rs"]
mod support;
mod sync;
mod toggling;
