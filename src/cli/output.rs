//! Standard output.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};

/// Buffered, with colours where they show. A reader that leaves early, as `head` does, is no failure.
pub struct Output {
    stream: Box<dyn Write>,
    pub color: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

impl Output {
    pub fn new() -> Self {
        let color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        // The adapter turns colour codes into calls. It must get `write_all`: its `write` can drop text.
        #[cfg(windows)]
        if color && crate::report::is_old_console() {
            return Self { stream: Box::new(anstream::WinconStream::new(io::stdout())), color };
        }
        let stream: Box<dyn Write> =
            if color { Box::new(AutoStream::auto(io::stdout())) } else { Box::new(io::stdout()) };
        Self { stream: Box::new(BufWriter::with_capacity(1 << 16, stream)), color }
    }
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.stream.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.stream.flush())
    }
}
