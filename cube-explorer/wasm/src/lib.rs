//! The explorer's engine for a page without a server. `web/src/standalone/worker.ts` calls it.
//!
//! Only text and ranges of files cross over, so no generated bindings are needed: the worker
//! writes a call's text to `reserve`, and finds the reply at `text`.

#![cfg(target_family = "wasm")]

use std::cell::RefCell;
use std::io;
use std::sync::atomic::AtomicBool;

use cube_explorer::{AddedFiles, Explorer};
use cuber::ByteSource;

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    /// Fills `length` bytes from a file, or returns false. An offset is a JavaScript number.
    fn read(file: u32, offset: f64, buffer: *mut u8, length: usize) -> bool;
}

thread_local! {
    static FILES: AddedFiles = AddedFiles::default();
    static EXPLORER: Explorer = Explorer::new(FILES.with(AddedFiles::clone));
    static TEXT: RefCell<Vec<u8>> = RefCell::default();
}

struct BrowserFile {
    number: u32,
    size: u64,
}

impl ByteSource for BrowserFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if offset.saturating_add(buffer.len() as u64) > self.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // SAFETY: The worker writes no more than the length that it is given.
        if unsafe { read(self.number, offset as f64, buffer.as_mut_ptr(), buffer.len()) } {
            Ok(())
        } else {
            Err(io::Error::other("the file has changed or moved; add it again"))
        }
    }
}

fn take_text() -> String {
    String::from_utf8_lossy(&TEXT.take()).into_owned()
}

/// Makes room for the text of the next call.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    TEXT.set(vec![0; length]);
    text()
}

/// Where the text starts.
#[unsafe(no_mangle)]
pub extern "C" fn text() -> *mut u8 {
    TEXT.with_borrow_mut(Vec::as_mut_ptr)
}

/// Adds a file of the worker, whose path is the text.
#[unsafe(no_mangle)]
pub extern "C" fn add(number: u32, size: f64) {
    FILES.with(|files| files.add_file(&take_text(), BrowserFile { number, size: size as u64 }));
}

/// Replaces the text, a question, by its reply, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn ask() -> usize {
    let reply = EXPLORER.with(|explorer| explorer.answer(&take_text(), &AtomicBool::new(false)));
    TEXT.set(reply.into_bytes());
    TEXT.with_borrow(Vec::len)
}
