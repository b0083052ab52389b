//! Standard input and output for the protocol.
//!
//! tokio's own streams pass each message through another thread, which doubles the time that a keystroke
//! takes. Editors connect pipes or sockets, and on Unix those can be polled directly.

use tokio::io::{AsyncRead, AsyncWrite};

type Streams = (Box<dyn AsyncRead + Unpin + Send>, Box<dyn AsyncWrite + Unpin>);

pub fn open_streams() -> Streams {
    #[cfg(unix)]
    if let Some(streams) = open_polled_streams() {
        return streams;
    }
    (Box::new(tokio::io::stdin()), Box::new(tokio::io::stdout()))
}

#[cfg(unix)]
fn open_polled_streams() -> Option<Streams> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;

    use tokio::net::unix::pipe::{Receiver, Sender};

    let (stdin, stdout) = (std::io::stdin(), std::io::stdout());
    let [Some(input), Some(output)] = [stdin.as_fd(), stdout.as_fd()].map(|descriptor| {
        let file = std::fs::File::from(descriptor.try_clone_to_owned().ok()?);
        let kind = file.metadata().ok()?.file_type();
        (kind.is_fifo() || kind.is_socket()).then_some(file)
    }) else {
        return None;
    };
    [&input, &output]
        .into_iter()
        .try_for_each(|file| rustix::io::ioctl_fionbio(file, true))
        .ok()?;
    Some((
        Box::new(Receiver::from_file_unchecked(input).ok()?),
        Box::new(Sender::from_file_unchecked(output).ok()?),
    ))
}
