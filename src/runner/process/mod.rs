//! Runs one process group within limits, and leaves nothing of it behind.

#[cfg(target_os = "linux")]
mod linux;

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{self as sys, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use tempfile::TempDir;

use super::Result;
use super::execute::{Ending, Ran};
use super::invocation::Invocation;
#[cfg(target_os = "linux")]
use linux::{exit_notice, start};

const TICK: Duration = Duration::from_millis(50);
const HEAD_START: Duration = Duration::from_millis(2);

/// Waits until its input closes, which even `kill -9` of Faultsmith does.
const WATCHDOG: &str = r#"read -r _
for file in "$1"/running.*; do
    read -r group < "$file" && [ "$group" -gt 1 ] && kill -s KILL -- "-$group"
done
chmod -R u+rwx "$1"; rm -rf "$1""#;

/// A temporary folder. However this process ends, the folder goes, and so does what runs in it.
pub struct Scratch {
    folder: TempDir,
    watchdog: Child,
}

/// Runs one process group at a time.
pub struct Lane {
    /// Tells the watchdog which.
    running: File,
}

/// Kills the group and reaps its leader when dropped.
struct Group<'a> {
    leader: Pid,
    lane: &'a Lane,
    is_reaped: bool,
}

/// A child's standard input, and both its outputs.
struct Streams {
    input: File,
    output: PipeWriter,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("faultsmith-").tempdir()?;
        let mut watchdog = Command::new("sh");
        watchdog.args(["-c", WATCHDOG, "sh"]).arg(folder.path()).process_group(0);
        watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { watchdog: watchdog.spawn()?, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn lane(&self, name: &str) -> io::Result<Lane> {
        Ok(Lane { running: File::create(self.path().join(format!("running.{name}")))? })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // This closes its input first. `TempDir` tries again if it has failed.
        let _ = self.watchdog.wait();
    }
}

impl Lane {
    /// Captures both outputs as one. `may_go_on` is asked at intervals, with the time so far.
    pub fn run(
        &self,
        invocation: Invocation,
        max_bytes: usize,
        mut may_go_on: impl FnMut(Duration) -> Result<bool>,
    ) -> Result<Ran> {
        let (reader, writer) = io::pipe()?;
        let mut checked = Instant::now();
        let leader = spawn(invocation, writer)?;
        let mut group = Group { leader, lane: self, is_reaped: false };
        self.announce(leader.as_raw_pid())?;
        let exit_notice = exit_notice(leader);

        // Most tests end at once. Leaving their output in the pipe until then saves two wake-ups.
        exit_notice
            .iter()
            .try_for_each(|notice| await_any(&[notice.as_fd()], HEAD_START).map(drop))?;

        let (mut pipe, mut output, mut time) = (Some(reader), Vec::new(), Duration::ZERO);
        let ending = loop {
            let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            let has_exited =
                sys::waitid(WaitId::Pid(leader), peek).map_err(io::Error::from)?.is_some();
            // What a child that stays behind writes later is no part of the test.
            let has_read = await_news(&mut pipe, exit_notice.as_ref(), has_exited, &mut output)?;
            if output.len() > max_bytes {
                break Ending::Flood;
            }
            if has_exited && !has_read {
                break group.finish()?;
            }
            if checked.elapsed() >= TICK {
                // A stall of this process, or of the whole machine, is not the test's time.
                time += checked.elapsed().min(2 * TICK);
                if !has_exited && !may_go_on(time)? {
                    break Ending::Hang;
                }
                checked = Instant::now();
            }
        };
        Ok(Ran { output, ending, time: time + checked.elapsed() })
    }

    fn announce(&self, group: i32) -> io::Result<()> {
        self.running.write_all_at(format!("{group:<10}\n").as_bytes(), 0)
    }
}

impl Group<'_> {
    /// It kills before it reaps, so that the leader's id cannot be another's yet.
    fn finish(&mut self) -> io::Result<Ending> {
        // The group may be empty by now, and a stale announcement names nothing.
        let _ = sys::kill_process_group(self.leader, Signal::KILL);
        let _ = sys::kill_process(self.leader, Signal::KILL);
        let _ = self.lane.announce(0);
        self.is_reaped = true;
        let wait = || sys::waitpid(Some(self.leader), WaitOptions::empty());
        let (_, status) = rustix::io::retry_on_intr(wait)?.ok_or(io::ErrorKind::NotFound)?;
        let exit = || Ending::Exit(status.exit_status().unwrap_or_default());
        Ok(status.terminating_signal().map_or_else(exit, killed_by))
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.finish();
        }
    }
}

/// A shell turns the signal that killed its command into an exit status.
pub fn seen_through_shell(ending: Ending) -> Ending {
    use Signal as S;
    let fatal = [S::ILL, S::TRAP, S::ABORT, S::BUS, S::FPE, S::KILL, S::SEGV, S::SYS, S::XFSZ];
    let signal =
        fatal.map(Signal::as_raw).into_iter().find(|signal| ending == Ending::Exit(128 + signal));
    signal.map_or(ending, killed_by)
}

pub fn is_executable(metadata: &std::fs::Metadata) -> bool {
    metadata.mode() & 0o111 != 0
}

pub fn make_executable(file: &File) -> io::Result<()> {
    file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

fn killed_by(signal: i32) -> Ending {
    if signal == Signal::XFSZ.as_raw() { Ending::Flood } else { Ending::Signal(signal) }
}

/// Takes `output`, so that this end of the pipe is closed here.
fn spawn(mut invocation: Invocation, output: PipeWriter) -> io::Result<Pid> {
    let input = invocation.input.take().map_or_else(|| File::open("/dev/null"), Ok)?;
    let streams = Streams { input, output };
    for _ in 0..100 {
        match start(&invocation, &streams) {
            // Another thread's child holds a file that was just written, until it has started.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy => {
                std::thread::sleep(TICK / 10);
            }
            outcome => return outcome,
        }
    }
    start(&invocation, &streams)
}

#[cfg(not(target_os = "linux"))]
fn start(invocation: &Invocation, Streams { input, output }: &Streams) -> io::Result<Pid> {
    let Invocation { words, variables, folder, .. } = invocation;
    let mut command = Command::new(invocation.program());
    command.arg0(&words[0]).args(&words[1..]).envs(variables).current_dir(folder).process_group(0);
    command.stdin(input.try_clone()?).stdout(output.try_clone()?).stderr(output.try_clone()?);
    Ok(Pid::from_child(&command.spawn()?))
}

#[cfg(not(target_os = "linux"))]
fn exit_notice(_: Pid) -> Option<OwnedFd> {
    None
}

/// Waits for output, the exit or a tick, and says whether there was output.
fn await_news(
    pipe: &mut Option<PipeReader>,
    exit_notice: Option<&OwnedFd>,
    has_exited: bool,
    output: &mut Vec<u8>,
) -> io::Result<bool> {
    let patience = match exit_notice {
        _ if has_exited => Duration::ZERO,
        Some(_) => TICK,
        None => Duration::from_millis(1),
    };
    let watched = pipe.iter().map(AsFd::as_fd).chain(exit_notice.map(AsFd::as_fd));
    let is_ready = await_any(&watched.collect::<Vec<_>>(), patience)?;
    let Some(reader) = pipe.as_mut().filter(|_| is_ready) else { return Ok(false) };
    let mut buffer = [0; 16 << 10];
    let count = reader.read(&mut buffer)?;
    output.extend_from_slice(&buffer[..count]);
    pipe.take_if(|_| count == 0);
    Ok(count > 0)
}

/// Says whether the first is readable.
fn await_any(watched: &[BorrowedFd<'_>], patience: Duration) -> io::Result<bool> {
    let mut watched: Vec<_> = watched.iter().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let patience = patience.try_into().map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut watched, Some(&patience)))?;
    Ok(watched.first().is_some_and(|first| !first.revents().is_empty()))
}
