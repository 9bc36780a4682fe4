//! A file's bytes as shared, copy-on-write pages.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use rustc_hash::FxHashMap;

use super::limits::HeldMemory;

pub const PAGE_BYTES: usize = 4096;

/// Boxed apart from its reference counts, with which it would take a quarter more memory.
struct Page {
    bytes: Box<[u8]>,
    _memory: HeldMemory,
}

/// A cache file. Each page is checked when first read, since checking all would outlast a whole run.
pub struct MappedFile {
    map: Mmap,
    checksums: Vec<(u32, AtomicBool)>,
    damaged: AtomicBool,
}

impl MappedFile {
    pub fn new(map: Mmap, checksums: Vec<u32>) -> Self {
        let checksums = checksums.into_iter().map(|sum| (sum, AtomicBool::new(false))).collect();
        Self { map, checksums, damaged: AtomicBool::new(false) }
    }

    pub fn bytes(&self, range: Range<usize>) -> Option<&[u8]> {
        let sound = (range.start / PAGE_BYTES..range.end.div_ceil(PAGE_BYTES)).all(|page| self.verify(page).is_some());
        if !sound {
            self.damaged.store(true, Relaxed);
        }
        self.map.get(range).filter(|_| sound)
    }

    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Relaxed)
    }

    fn verify(&self, page: usize) -> Option<()> {
        let (expected, verified) = self.checksums.get(page)?;
        if !verified.load(Relaxed) {
            let bytes = self.map.get(page * PAGE_BYTES..(page + 1) * PAGE_BYTES)?;
            (crc32fast::hash(bytes) == *expected).then(|| verified.store(true, Relaxed))?;
        }
        Some(())
    }
}

/// A file's bytes: the pages written in this run, over those of a cache file.
#[derive(Clone, Default)]
pub struct Pages {
    /// The cache file below, and how many of its pages still show through.
    base: Option<(Arc<MappedFile>, usize)>,
    /// Shared whole until a write, since a connection takes a copy each time it turns to an image.
    written: Arc<FxHashMap<usize, Arc<Page>>>,
    len: usize,
}

/// A page that stays where it is and as it is, whatever becomes of the file, for as long as this lives.
pub struct PinnedPage {
    start: *const u8,
    _holder: Arc<dyn Send + Sync>,
}

impl PinnedPage {
    pub fn start(&self) -> *const u8 {
        self.start
    }
}

impl Pages {
    pub fn over(mapped: Arc<MappedFile>, len: usize) -> Self {
        Self { base: Some((mapped, len.div_ceil(PAGE_BYTES))), written: Arc::default(), len }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// How much of it is in memory, and not in a cache file.
    pub fn written_bytes(&self) -> usize {
        self.written.len() * PAGE_BYTES
    }

    pub fn is_damaged(&self) -> bool {
        self.base.as_ref().is_some_and(|(mapped, _)| mapped.is_damaged())
    }

    /// `None` if the cache file is damaged there.
    pub fn page(&self, index: usize) -> Option<&[u8]> {
        match (self.written.get(&index), &self.base) {
            (Some(page), _) => Some(&page.bytes),
            (_, Some((mapped, count))) if index < *count => mapped.bytes(index * PAGE_BYTES..(index + 1) * PAGE_BYTES),
            _ => Some(&[0; PAGE_BYTES]),
        }
    }

    pub fn pin(&self, index: usize) -> Option<PinnedPage> {
        let start = self.page(index).filter(|_| (index + 1) * PAGE_BYTES <= self.len)?.as_ptr();
        let holder: Arc<dyn Send + Sync> = match self.written.get(&index) {
            Some(page) => page.clone(),
            None => self.base.as_ref()?.0.clone(),
        };
        Some(PinnedPage { start, _holder: holder })
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<&[u8]>> {
        (0..self.len.div_ceil(PAGE_BYTES)).map(|index| self.page(index))
    }

    pub fn read(&self, offset: usize, into: &mut [u8]) -> Option<()> {
        for (index, within, part) in split(offset, into.len()) {
            into[part].copy_from_slice(&self.page(index)?[within]);
        }
        Some(())
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) -> Option<()> {
        for (index, within, part) in split(offset, bytes.len()) {
            if let Some(own) = Arc::make_mut(&mut self.written).get_mut(&index).and_then(Arc::get_mut) {
                own.bytes[within].copy_from_slice(&bytes[part]);
                continue;
            }
            let is_whole = part.len() == PAGE_BYTES;
            let start = if is_whole { &bytes[part.clone()] } else { self.page(index)? };
            let mut page = Page { bytes: start.into(), _memory: HeldMemory::of(PAGE_BYTES) };
            if !is_whole {
                page.bytes[within].copy_from_slice(&bytes[part]);
            }
            Arc::make_mut(&mut self.written).insert(index, Arc::new(page));
        }
        self.len = self.len.max(offset + bytes.len());
        Some(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        let pages = self.len.div_ceil(PAGE_BYTES);
        Arc::make_mut(&mut self.written).retain(|&index, _| index < pages);
        self.base.iter_mut().for_each(|(_, count)| *count = pages.min(*count));
    }
}

/// A byte range by page: the page, the range within it, and the range within the whole.
fn split(offset: usize, len: usize) -> impl Iterator<Item = (usize, Range<usize>, Range<usize>)> {
    (offset / PAGE_BYTES..(offset + len).div_ceil(PAGE_BYTES)).map(move |index| {
        let first = index * PAGE_BYTES;
        let (start, end) = (offset.max(first), (offset + len).min(first + PAGE_BYTES));
        (index, start - first..end - first, start - offset..end - offset)
    })
}
