//! Runs the command line on real files.

mod as_saved;
mod check;
mod covering;
mod discovery;
mod fault;
mod fsm;
mod interrupted;
mod limits;
mod logging;
mod machine_files;
mod manual;
mod model;
mod nothing_lost;
mod odd_input;
mod output_directory;
mod seeding;
mod setup;
#[path = "../support/mod.rs"]
mod support;
mod variants;
