//! Strings and blocks on their way from C and to it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::{CStr, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;

/// A `const char*` argument. Only C makes one, and it is NULL or a string during the call.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// Whether the pointer is NULL.
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    #[inline]
    fn as_c_str(&self) -> &CStr {
        // SAFETY: the caller in C promises a string.
        if self.is_null() { c"" } else { unsafe { CStr::from_ptr(self.0) } }
    }

    /// A copy from `malloc`, or NULL for NULL.
    pub fn duplicate(self) -> *mut c_char {
        // SAFETY: the caller in C promises a string.
        if self.is_null() { std::ptr::null_mut() } else { unsafe { libc::strdup(self.0) } }
    }

    /// The bytes as they are, as for a path. NULL is empty.
    pub fn os_str(&self) -> &OsStr {
        OsStr::from_bytes(self.as_c_str().to_bytes())
    }

    /// The text, with invalid UTF-8 replaced. NULL is empty.
    #[inline]
    pub fn read(&self) -> Cow<'_, str> {
        // Checking valid text is several times faster than mending it.
        let text = self.as_c_str();
        text.to_str().map_or_else(|_| text.to_string_lossy(), Cow::Borrowed)
    }
}

/// A `char*` that C may read. The default is the empty string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Chars(*const c_char);

impl Chars {
    /// No string.
    pub const NULL: Self = Self(std::ptr::null());

    /// The pointer, to pass it on.
    pub fn as_ptr(self) -> *const c_char {
        self.0
    }
}

impl Default for Chars {
    fn default() -> Self {
        Self(c"".as_ptr())
    }
}

/// The C strings that were handed out. Equal texts share one address, which lasts until the drop.
#[derive(Debug, Default)]
pub struct CStrings(HashMap<Box<str>, Vec<u8>>);

impl CStrings {
    /// The C string for a text, made on first use.
    #[inline]
    pub fn get(&mut self, text: &str) -> Chars {
        if text.is_empty() {
            static EMPTY: c_char = 0;
            return Chars(&EMPTY);
        }
        if let Some(known) = self.0.get(text) {
            return Chars(known.as_ptr().cast());
        }
        let terminated = [text.as_bytes(), b"\0"].concat();
        Chars(self.0.entry(text.into()).or_insert(terminated).as_ptr().cast())
    }
}

/// NULL or a block from `malloc`, which C has given away. Dropping it frees the block.
#[derive(Debug)]
#[repr(transparent)]
pub struct Malloced<T>(*mut T);

impl<T> Malloced<T> {
    /// What the block holds.
    pub fn get(&self) -> Option<&T> {
        // SAFETY: the caller in C promises NULL or a `T`, and nothing else owns it.
        unsafe { self.0.as_ref() }
    }
}

impl Malloced<c_char> {
    /// The block as a string.
    pub fn read(&self) -> String {
        Text(self.0).read().into_owned()
    }
}

impl<T> Drop for Malloced<T> {
    fn drop(&mut self) {
        if !self.0.is_null() {
            // SAFETY: the block holds a `T`, comes from `malloc` and has no other owner.
            unsafe {
                self.0.drop_in_place();
                libc::free(self.0.cast());
            }
        }
    }
}
