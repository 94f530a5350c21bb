//! Tunes glibc's allocator for a short-lived process, in which page faults are a large cost.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn tune() {
    /// The most that glibc accepts.
    const LARGEST_HEAP_BLOCK: i32 = 32 << 20;
    const HUGE_START_BYTES: usize = 30 << 20;
    // SAFETY: no other thread runs yet. The advice is for whole pages within a block of our own,
    // and changes no content.
    unsafe {
        // Otherwise large blocks go back to the kernel at once, and each is paged in anew.
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * LARGEST_HEAP_BLOCK);
        // The heap keeps this stretch, and what is allocated next takes few faults there.
        let start = libc::malloc(HUGE_START_BYTES);
        if !start.is_null() {
            let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let first_page = start.byte_add(start.cast::<u8>().align_offset(page));
            libc::madvise(first_page, HUGE_START_BYTES - page, libc::MADV_HUGEPAGE);
            libc::free(start);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn tune() {}
