//! What only Linux offers: a quicker start, limits on a child, and a notice of its exit.

use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::sync::LazyLock;

use rustix::process::{self as sys, Pid, PidfdFlags, Resource, Rlimit, WaitOptions};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::{Invocation, Streams};

/// Rust, Python, `nohup` and a shell's `&` ignore these, and a test would inherit that.
const OFTEN_IGNORED: [c_int; 5] =
    [libc::SIGPIPE, libc::SIGXFSZ, libc::SIGHUP, libc::SIGINT, libc::SIGQUIT];

/// Everything that the child needs, since it may not allocate.
struct Start<'a> {
    path: CString,
    words: Vec<*const c_char>,
    variables: Vec<*const c_char>,
    folder: CString,
    streams: &'a Streams,
    max_file_bytes: Option<u64>,
    failure: Option<io::Error>,
}

/// Starts a process group whose files and core dumps are limited.
pub fn start(invocation: &Invocation, streams: &Streams) -> io::Result<Pid> {
    let words = invocation.words.iter().map(|word| CString::new(word.as_str()));
    let words = words.collect::<Result<Vec<_>, _>>()?;
    let own = invocation.variables.iter().map(|(name, value)| assignment(name, value));
    let own = own.collect::<io::Result<Vec<_>>>()?;
    let inherited = INHERITED.iter().filter(|(name, _)| !invocation.variables.contains_key(name));
    Start {
        path: CString::new(invocation.program().as_os_str().as_bytes())?,
        words: pointers(&words),
        variables: pointers(inherited.map(|(_, assignment)| assignment).chain(&own)),
        folder: CString::new(invocation.folder.as_os_str().as_bytes())?,
        streams,
        max_file_bytes: invocation.max_file_bytes,
        failure: None,
    }
    .run()
}

/// Becomes readable when the process exits.
pub fn exit_notice(process: Pid) -> Option<OwnedFd> {
    sys::pidfd_open(process, PidfdFlags::empty()).ok()
}

static INHERITED: LazyLock<Vec<(OsString, CString)>> = LazyLock::new(|| {
    let variables = std::env::vars_os();
    variables
        .filter_map(|(name, value)| Some((name.clone(), assignment(&name, &value).ok()?)))
        .collect()
});

/// This is `posix_spawn` without its 120 system calls on signal handlers, which before glibc 2.38
/// are an eighth of a quick test's time.
#[expect(unsafe_code, reason = "no crate offers `vfork`")]
impl Start<'_> {
    fn run(mut self) -> io::Result<Pid> {
        extern "C" fn child(start: *mut c_void) -> c_int {
            // SAFETY: it is the `self` below, which nothing else uses while its thread is suspended.
            let start = unsafe { &mut *start.cast::<Start<'_>>() };
            start.failure = start.become_the_program().err();
            1
        }
        // For a script without `#!`, `execvpe` copies the words to the stack.
        let mut stack = Box::<[u128]>::new_uninit_slice(4096 + self.words.len());
        let (top, flags) = (stack.as_mut_ptr_range().end, libc::CLONE_VM | libc::CLONE_VFORK);
        // SAFETY: this thread is suspended until the child has called `execvpe` or returned. Until then
        // the child only makes system calls, on a stack of its own. The one handler that a signal
        // could run there is that of Ctrl-C, which only wakes a thread.
        let child = unsafe {
            libc::clone(child, top.cast(), flags | libc::SIGCHLD, (&raw mut self).cast())
        };
        let child = Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error)?;
        let Some(failure) = self.failure else { return Ok(child) };
        sys::waitpid(Some(child), WaitOptions::empty())?;
        Err(failure)
    }

    fn become_the_program(&self) -> io::Result<()> {
        let Streams { input, output } = self.streams;
        sys::setpgid(None, None)?;
        sys::chdir(self.folder.as_c_str())?;
        dup2_stdin(input).and(dup2_stdout(output)).and(dup2_stderr(output))?;
        for (resource, limit) in [(Resource::Fsize, self.max_file_bytes), (Resource::Core, Some(0))]
        {
            if limit.is_some() {
                // It may have a lower one already.
                let _ = sys::setrlimit(resource, Rlimit { current: limit, maximum: limit });
            }
        }
        // SAFETY: the child has a signal table of its own, both lists end with a null pointer, and
        // `execvpe` does not allocate.
        unsafe {
            for signal in OFTEN_IGNORED {
                libc::signal(signal, libc::SIG_DFL);
            }
            libc::execvpe(self.path.as_ptr(), self.words.as_ptr(), self.variables.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

fn assignment(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn pointers<'a>(strings: impl IntoIterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.into_iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
