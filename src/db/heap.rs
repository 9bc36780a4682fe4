//! SQLite's allocator: the program's own, with a cap on large blocks.
//! SQLite's built-in limit would take a global lock for every allocation.

use std::alloc::{Layout, alloc, dealloc};
use std::ffi::{c_int, c_void};
use std::path::Path;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rusqlite::{Connection, OpenFlags, ffi};

use super::limits::MAX_DATABASE_BYTES;

/// Smaller blocks are bounded by the page cache's size and the limit on steps.
const LARGE: usize = 16 << 10;
/// Each block starts with its size.
const HEADER: usize = 8;

static LARGE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Opens a database file that is not an image. Like every use of SQLite, it first waits for `start_sqlite`.
pub fn open_read_only(path: &Path) -> rusqlite::Result<Connection> {
    start_sqlite();
    Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
}

/// Gives SQLite its allocator, once.
pub(super) fn start_sqlite() {
    static STARTED: Once = Once::new();
    let methods = ffi::sqlite3_mem_methods {
        xMalloc: Some(allocate),
        xFree: Some(free),
        xRealloc: Some(reallocate),
        xSize: Some(size),
        xRoundup: Some(round_up),
        xInit: Some(start),
        xShutdown: None,
        pAppData: ptr::null_mut(),
    };
    // SAFETY: SQLite copies the methods, and every other thread that is about to use it waits here.
    STARTED.call_once(|| unsafe {
        let is_installed = ffi::sqlite3_config(ffi::SQLITE_CONFIG_MALLOC, &raw const methods) == ffi::SQLITE_OK
            && ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0) == ffi::SQLITE_OK;
        // SQLite refuses in a program, such as a test, that has used it already. Its own limit then stands in.
        if !is_installed {
            ffi::sqlite3_hard_heap_limit64(2 * MAX_DATABASE_BYTES as i64);
        }
    });
}

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes + HEADER, HEADER).expect("SQLite asks for under 2 GB")
}

fn uncount(bytes: usize) {
    if bytes >= LARGE {
        LARGE_BYTES.fetch_sub(bytes, Relaxed);
    }
}

// SAFETY, for all below: SQLite passes only blocks that `allocate` returned and that are not yet freed.

unsafe extern "C" fn allocate(bytes: c_int) -> *mut c_void {
    let bytes = bytes as usize;
    if bytes >= LARGE
        && LARGE_BYTES
            .try_update(Relaxed, Relaxed, |held| Some(held + bytes).filter(|&total| total <= MAX_DATABASE_BYTES))
            .is_err()
    {
        return ptr::null_mut();
    }
    unsafe {
        let block = alloc(layout(bytes));
        if block.is_null() {
            uncount(bytes);
            return ptr::null_mut();
        }
        block.cast::<u64>().write(bytes as u64);
        block.add(HEADER).cast()
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    let bytes = unsafe { size(block) } as usize;
    uncount(bytes);
    unsafe { dealloc(block.cast::<u8>().sub(HEADER), layout(bytes)) };
}

unsafe extern "C" fn reallocate(block: *mut c_void, bytes: c_int) -> *mut c_void {
    unsafe {
        let moved = allocate(bytes);
        if !moved.is_null() {
            ptr::copy_nonoverlapping(block.cast::<u8>(), moved.cast(), size(block).min(bytes) as usize);
            free(block);
        }
        moved
    }
}

unsafe extern "C" fn size(block: *mut c_void) -> c_int {
    unsafe { block.cast::<u64>().sub(1).read() as c_int }
}

extern "C" fn round_up(bytes: c_int) -> c_int {
    bytes.saturating_add(7) & !7
}

extern "C" fn start(_: *mut c_void) -> c_int {
    ffi::SQLITE_OK
}
