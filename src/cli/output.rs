//! Standard output.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};

/// Buffered, with colours where they show. A reader that leaves early, as `head` does, is no failure.
pub struct Output {
    stream: BufWriter<Box<dyn Write>>,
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
        // The adapter turns colour codes into calls on consoles that do not understand them.
        let stream: Box<dyn Write> =
            if color { Box::new(AutoStream::auto(io::stdout())) } else { Box::new(io::stdout()) };
        Self { stream: BufWriter::with_capacity(1 << 16, stream), color }
    }
}

fn unless_closed<T>(result: io::Result<T>, otherwise: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(otherwise),
        other => other,
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.stream.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.stream.flush(), ())
    }
}
