//! Timing whole processes.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// Runs of one command stop at the most, or after the fewest once they have taken this long.
const MAX_RUNS: usize = 9;
const MIN_RUNS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Sample {
    pub time: Duration,
    /// In megabytes; 0 where the system does not tell.
    pub memory: u64,
}

pub struct Bench {
    game: PathBuf,
    pub scratch: PathBuf,
    pub baseline: Duration,
    filters: Vec<String>,
}

impl Sample {
    pub fn of(command: &mut Command) -> Self {
        let started = Instant::now();
        let (status, memory) =
            finish(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("the program starts"));
        assert!(matches!(status, 0 | 1), "{command:?} ended with {status}");
        Self { time: started.elapsed(), memory }
    }
}

/// The exit status and the peak memory.
#[cfg(unix)]
pub fn finish(child: Child) -> (i32, u64) {
    // SAFETY: `rusage` is plain numbers, and the child has not been waited for.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as i32, &raw mut status, 0, &raw mut usage);
        (status, usage)
    };
    let per_megabyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    (if libc::WIFEXITED(status) { libc::WEXITSTATUS(status) } else { -1 }, usage.ru_maxrss as u64 / per_megabyte)
}

#[cfg(not(unix))]
pub fn finish(mut child: Child) -> (i32, u64) {
    (child.wait().unwrap().code().unwrap_or(-1), 0)
}

pub fn median<T: Ord + Copy>(values: impl IntoIterator<Item = T>) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort();
    values[values.len() / 2]
}

impl Bench {
    pub fn new(game: &Path, scratch: &Path, baseline: Duration) -> Self {
        let filters = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
        Self { game: game.to_owned(), scratch: scratch.to_owned(), baseline, filters }
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_civmod"));
        command.args(arguments).current_dir(&self.scratch).env("HOME", &self.scratch);
        command.env("CIVMOD_GAME", &self.game).env("CIVMOD_CACHE_DIR", self.scratch.join("cache"));
        command
    }

    pub fn warm(&self, arguments: &[&str]) -> Sample {
        Sample::of(&mut self.command(arguments));
        repeat(|| Sample::of(&mut self.command(arguments)))
    }

    pub fn cold(&self, arguments: &[&str]) -> Sample {
        repeat(|| {
            let cache = tempfile::tempdir_in(&self.scratch).unwrap();
            Sample::of(self.command(arguments).env("CIVMOD_CACHE_DIR", cache.path()))
        })
    }

    pub fn in_empty_folder(&self, arguments: &[&str]) -> Sample {
        repeat(|| {
            let folder = tempfile::tempdir_in(&self.scratch).unwrap();
            Sample::of(self.command(arguments).current_dir(folder.path()))
        })
    }

    pub fn wants(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|word| name.contains(word))
    }

    /// `target` is the share of B that the work may take: 100 for B / 100.
    pub fn row(&self, name: &str, target: Option<u32>, measure: impl FnOnce() -> Sample) {
        if !self.wants(name) {
            return;
        }
        let sample = measure();
        let target = target.map(|share| {
            format!("{}{}", ratio(f64::from(share)), if sample.time * share > self.baseline { ", missed" } else { "" })
        });
        self.print(name, sample, &target.unwrap_or_default());
    }

    pub fn print(&self, name: &str, Sample { time, memory }: Sample, target: &str) {
        let share = ratio(self.baseline.as_secs_f64() / time.as_secs_f64());
        println!("| {name} | {:.1} ms | {share} | {target} | {memory} MB |", time.as_secs_f64() * 1000.0);
    }
}

fn repeat(run: impl Fn() -> Sample) -> Sample {
    let started = Instant::now();
    let samples: Vec<Sample> =
        (0..MAX_RUNS).take_while(|&run| run < MIN_RUNS || started.elapsed() < PATIENCE).map(|_| run()).collect();
    Sample {
        time: median(samples.iter().map(|sample| sample.time)),
        memory: median(samples.iter().map(|sample| sample.memory)),
    }
}

fn ratio(share: f64) -> String {
    match share {
        1.0 => "B".to_owned(),
        ..1.0 => format!("{:.1} B", 1.0 / share),
        _ if share < 10.0 && share.fract() != 0.0 => format!("B / {share:.1}"),
        _ => format!("B / {share:.0}"),
    }
}
