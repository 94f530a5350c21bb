//! Tunes glibc's allocator for a short-lived process, in which page faults are a large cost.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) fn tune() {
    /// The most that glibc accepts.
    const LARGEST_HEAP_BLOCK: i32 = 32 << 20;
    const HUGE_BLOCK_BYTES: usize = 30 << 20;
    // What the heap keeps would count against a limit.
    if [libc::RLIMIT_DATA, libc::RLIMIT_AS].into_iter().any(is_limited) {
        return;
    }
    // SAFETY: no other thread runs yet. The advice is for whole pages within a block of our own,
    // and changes no content.
    unsafe {
        // Otherwise large blocks go back to the kernel at once, and each is paged in anew.
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 * LARGEST_HEAP_BLOCK);
        // The heap keeps this stretch, and what is allocated next takes few faults there.
        let page = libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let blocks = [(); 2].map(|()| libc::malloc(HUGE_BLOCK_BYTES));
        for block in blocks.into_iter().filter(|block| !block.is_null()) {
            let first_page = block.byte_add(block.cast::<u8>().align_offset(page));
            libc::madvise(first_page, HUGE_BLOCK_BYTES - page, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn is_limited(resource: libc::__rlimit_resource_t) -> bool {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the call only fills `limit`.
    unsafe { libc::getrlimit(resource, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) fn tune() {}
