//! Shows a command's progress on standard error.

use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;

use super::streams;
use crate::commands::Invocation;
use crate::task::Task;

/// Creates the task of `invocation`. If it is interruptible, Ctrl-C cancels the task instead of
/// ending the process.
pub fn create_task(invocation: &Invocation) -> io::Result<Task> {
    let request = &invocation.request;
    let task = if request.progress_title().is_some() && io::stderr().is_terminal() {
        create_progress_bar()
    } else if request.logs_progress() {
        create_progress_log()
    } else {
        Task::default()
    };
    if request.is_interruptible() {
        signal_hook::flag::register(signal_hook::consts::SIGINT, task.cancellation_flag())?;
    }
    Ok(task)
}

fn create_progress_bar() -> Task {
    let style =
        ProgressStyle::with_template("{msg} {wide_bar} {pos}%").expect("the template is valid");
    let bar = ProgressBar::new(100).with_style(style).with_finish(ProgressFinish::AndClear);
    Task::reporting_to(move |progress| {
        bar.set_message(progress.stage);
        bar.set_position(progress.percent.into());
    })
}

/// Creates a task that prints a line for each tenth of a stage.
fn create_progress_log() -> Task {
    let last_step = Mutex::new(None);
    Task::reporting_to(move |progress| {
        let step = (progress.stage, progress.percent / 10);
        if last_step.lock().replace(step) != Some(step) {
            streams::print_message(format_args!("{}: {}%", progress.stage, progress.percent));
        }
    })
}
