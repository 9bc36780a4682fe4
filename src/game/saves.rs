//! Writing cache files while the command goes on.

use std::sync::Mutex;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

/// The cache files that are waiting to be written.
/// One thread writes them all, since each new thread would claim several megabytes of fresh memory.
#[derive(Default)]
pub(super) struct Saves(Mutex<Option<(Sender<Save>, JoinHandle<()>)>>);

type Save = Box<dyn FnOnce() + Send>;

impl Saves {
    pub fn start(&self, save: impl FnOnce() + Send + 'static) {
        let mut writer = self.0.lock().expect("starting a thread does not panic");
        let (queue, _) = writer.get_or_insert_with(|| {
            let (queue, waiting) = channel::<Save>();
            (queue, std::thread::spawn(move || waiting.into_iter().for_each(|save| save())))
        });
        queue.send(Box::new(save)).ok();
    }

    pub fn finish(&self) {
        let writer = self.0.lock().expect("starting a thread does not panic").take();
        if let Some((queue, thread)) = writer {
            drop(queue);
            thread.join().ok();
        }
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.finish();
    }
}
