//! An SQLite file system in which every file is [`Pages`] in memory.
//! It makes images copy-on-write, and leaves a mod's SQL no way to reach a real file.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::sync::OnceLock;
use std::{ptr, slice};

use rusqlite::{Connection, ffi};

use super::limits::{MAX_DATABASE_BYTES, failure, may_grow};
use super::pages::{PAGE_BYTES, Pages, PinnedPage};

pub const NAME: &CStr = c"civmod";

thread_local! {
    /// What this thread's sorts and temporary tables hold together.
    static SCRATCH_BYTES: Cell<usize> = const { Cell::new(0) };
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Database,
    /// It needs no limit, since it holds each of a database's pages at most once.
    Journal,
    Scratch,
}

/// What SQLite takes for its `sqlite3_file`.
#[repr(C)]
struct File {
    methods: ffi::sqlite3_file,
    pages: Pages,
    role: Role,
    /// The pages that SQLite is reading in place.
    pinned: Vec<PinnedPage>,
}

impl File {
    fn resize(&mut self, change: impl FnOnce(&mut Pages) -> Option<()>) -> c_int {
        let before = self.pages.len();
        let done = change(&mut self.pages);
        if self.role == Role::Scratch {
            SCRATCH_BYTES.set((SCRATCH_BYTES.get() + self.pages.len()).saturating_sub(before));
        }
        done.map_or(ffi::SQLITE_IOERR_WRITE, |()| ffi::SQLITE_OK)
    }
}

/// Makes the file system known to SQLite, once.
pub fn register() -> rusqlite::Result<()> {
    static RESULT: OnceLock<c_int> = OnceLock::new();
    super::heap::start_sqlite();
    // SAFETY: the default VFS lends its clock and randomness, and the copy is leaked as SQLite requires.
    let code = *RESULT.get_or_init(|| unsafe {
        let Some(default) = ffi::sqlite3_vfs_find(ptr::null()).as_ref() else { return ffi::SQLITE_CANTOPEN };
        let vfs = ffi::sqlite3_vfs {
            szOsFile: size_of::<File>() as c_int,
            pNext: ptr::null_mut(),
            zName: NAME.as_ptr(),
            xOpen: Some(open),
            xDelete: Some(delete),
            xAccess: Some(access),
            xFullPathname: Some(full_name),
            ..*default
        };
        ffi::sqlite3_vfs_register(Box::leak(Box::new(vfs)), 0)
    });
    if code == ffi::SQLITE_OK { Ok(()) } else { Err(failure(code)) }
}

/// The main database's pages as they stand.
pub fn pages(connection: &Connection) -> Pages {
    // SAFETY: see `main_file`.
    unsafe { (*main_file(connection)).pages.clone() }
}

/// Puts other pages in the place of the main database's.
pub fn replace_pages(connection: &Connection, pages: Pages) -> rusqlite::Result<()> {
    assert!(connection.is_autocommit(), "a transaction is open");
    connection.release_memory()?;
    // SAFETY: see `main_file`. Any page that SQLite still reads is pinned.
    unsafe { (*main_file(connection)).pages = pages };
    Ok(())
}

/// It lives as long as the connection. Nothing else refers to it meanwhile: a connection is on one thread, and the
/// methods below call nothing that could come back here.
fn main_file(connection: &Connection) -> *mut File {
    let mut file: *mut ffi::sqlite3_file = ptr::null_mut();
    // SAFETY: the connection is open, and this request writes one pointer.
    let is_ours = unsafe {
        let (request, answer) = (ffi::SQLITE_FCNTL_FILE_POINTER, (&raw mut file).cast());
        ffi::sqlite3_file_control(connection.handle(), c"main".as_ptr(), request, answer);
        !file.is_null() && ptr::eq((*file).pMethods, &METHODS)
    };
    assert!(is_ours, "the connection uses another file system");
    file.cast()
}

static METHODS: ffi::sqlite3_io_methods = ffi::sqlite3_io_methods {
    iVersion: 3,
    xClose: Some(close),
    xRead: Some(read),
    xWrite: Some(write),
    xTruncate: Some(truncate),
    xSync: Some(succeed),
    xFileSize: Some(size),
    xLock: Some(succeed),
    xUnlock: Some(succeed),
    xCheckReservedLock: Some(never_reserved),
    xFileControl: Some(no_controls),
    xSectorSize: Some(no_traits),
    xDeviceCharacteristics: Some(no_traits),
    xShmMap: None,
    xShmLock: None,
    xShmBarrier: None,
    xShmUnmap: None,
    xFetch: Some(lend),
    xUnfetch: Some(take_back),
};

// SAFETY, for all below: SQLite passes `szOsFile` bytes that `open` initialised, buffers of the
// stated length, and uses a file from one thread at a time.

unsafe extern "C" fn open(
    _: *mut ffi::sqlite3_vfs,
    _: ffi::sqlite3_filename,
    file: *mut ffi::sqlite3_file,
    flags: c_int,
    granted: *mut c_int,
) -> c_int {
    const JOURNALS: c_int = ffi::SQLITE_OPEN_MAIN_JOURNAL | ffi::SQLITE_OPEN_SUBJOURNAL;
    let role = match flags {
        _ if flags & ffi::SQLITE_OPEN_MAIN_DB != 0 => Role::Database,
        _ if flags & JOURNALS != 0 => Role::Journal,
        _ => Role::Scratch,
    };
    unsafe {
        file.cast::<File>().write(File {
            methods: ffi::sqlite3_file { pMethods: &METHODS },
            pages: Pages::default(),
            role,
            pinned: Vec::new(),
        });
        granted.as_mut().into_iter().for_each(|granted| *granted = flags);
    }
    ffi::SQLITE_OK
}

unsafe extern "C" fn close(file: *mut ffi::sqlite3_file) -> c_int {
    unsafe {
        truncate(file, 0);
        ptr::drop_in_place(file.cast::<File>());
    }
    ffi::SQLITE_OK
}

unsafe extern "C" fn read(file: *mut ffi::sqlite3_file, buffer: *mut c_void, len: c_int, offset: i64) -> c_int {
    let (pages, buffer) =
        unsafe { (&(*file.cast::<File>()).pages, slice::from_raw_parts_mut(buffer.cast::<u8>(), len as usize)) };
    let (present, absent) = buffer.split_at_mut(pages.len().saturating_sub(offset as usize).min(len as usize));
    absent.fill(0);
    match pages.read(offset as usize, present) {
        None => ffi::SQLITE_IOERR_READ,
        Some(()) if absent.is_empty() => ffi::SQLITE_OK,
        Some(()) => ffi::SQLITE_IOERR_SHORT_READ,
    }
}

/// When there is nothing to lend, SQLite falls back on `read`.
unsafe extern "C" fn lend(file: *mut ffi::sqlite3_file, offset: i64, len: c_int, page: *mut *mut c_void) -> c_int {
    let file = unsafe { &mut *file.cast::<File>() };
    let is_one_page =
        file.role == Role::Database && len as usize == PAGE_BYTES && (offset as usize).is_multiple_of(PAGE_BYTES);
    let pin = is_one_page.then(|| file.pages.pin(offset as usize / PAGE_BYTES)).flatten();
    unsafe { *page = pin.as_ref().map_or(ptr::null_mut(), |pin| pin.start().cast_mut().cast()) };
    file.pinned.extend(pin);
    ffi::SQLITE_OK
}

unsafe extern "C" fn take_back(file: *mut ffi::sqlite3_file, _: i64, page: *mut c_void) -> c_int {
    let pinned = unsafe { &mut (*file.cast::<File>()).pinned };
    if let Some(at) = pinned.iter().rposition(|pin| ptr::addr_eq(pin.start(), page)) {
        pinned.swap_remove(at);
    }
    ffi::SQLITE_OK
}

unsafe extern "C" fn write(file: *mut ffi::sqlite3_file, buffer: *const c_void, len: c_int, offset: i64) -> c_int {
    let (file, bytes) =
        unsafe { (&mut *file.cast::<File>(), slice::from_raw_parts(buffer.cast::<u8>(), len as usize)) };
    let held = match file.role {
        Role::Database => offset as usize,
        Role::Journal => 0,
        Role::Scratch => SCRATCH_BYTES.get().max(offset as usize),
    };
    if held > MAX_DATABASE_BYTES || file.role != Role::Journal && !may_grow(file.pages.written_bytes()) {
        return ffi::SQLITE_FULL;
    }
    file.resize(|pages| pages.write(offset as usize, bytes))
}

unsafe extern "C" fn truncate(file: *mut ffi::sqlite3_file, len: i64) -> c_int {
    unsafe { &mut *file.cast::<File>() }.resize(|pages| {
        pages.truncate(len as usize);
        Some(())
    })
}

unsafe extern "C" fn size(file: *mut ffi::sqlite3_file, len: *mut i64) -> c_int {
    unsafe { *len = (*file.cast::<File>()).pages.len() as i64 };
    ffi::SQLITE_OK
}

unsafe extern "C" fn never_reserved(_: *mut ffi::sqlite3_file, reserved: *mut c_int) -> c_int {
    unsafe { *reserved = 0 };
    ffi::SQLITE_OK
}

unsafe extern "C" fn access(_: *mut ffi::sqlite3_vfs, _: *const c_char, _: c_int, exists: *mut c_int) -> c_int {
    unsafe { *exists = 0 };
    ffi::SQLITE_OK
}

unsafe extern "C" fn full_name(_: *mut ffi::sqlite3_vfs, _: *const c_char, _: c_int, name: *mut c_char) -> c_int {
    unsafe { ptr::copy_nonoverlapping(NAME.as_ptr(), name, NAME.count_bytes() + 1) };
    ffi::SQLITE_OK
}

extern "C" fn delete(_: *mut ffi::sqlite3_vfs, _: *const c_char, _: c_int) -> c_int {
    ffi::SQLITE_OK
}

extern "C" fn succeed(_: *mut ffi::sqlite3_file, _: c_int) -> c_int {
    ffi::SQLITE_OK
}

extern "C" fn no_controls(_: *mut ffi::sqlite3_file, _: c_int, _: *mut c_void) -> c_int {
    ffi::SQLITE_NOTFOUND
}

extern "C" fn no_traits(_: *mut ffi::sqlite3_file) -> c_int {
    0
}
