//! Who may read a file that replaces another.

use std::fs::{File, OpenOptions};
use std::path::Path;

/// Makes the file that `options` create its owner's alone.
#[cfg(unix)]
pub(super) fn make_private(options: &mut OpenOptions) {
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
}

#[cfg(not(unix))]
pub(super) fn make_private(_: &mut OpenOptions) {}

pub(super) fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let builder = &mut std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder.create(path)
}

/// Gives `file` the owner, group, access list and mode of `earlier`, as far as this user may.
///
/// Some file systems have none of these, which is no reason to lose a report. So nothing here fails.
#[cfg(unix)]
pub(super) fn copy(earlier: &Path, file: &File) {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    let Ok(metadata) = earlier.metadata() else { return };
    let _ = fchown(file, None, Some(metadata.gid()));
    let has_group = file.metadata().is_ok_and(|own| own.gid() == metadata.gid());
    let mut mode = metadata.mode() & 0o777;
    if has_group {
        #[cfg(target_os = "linux")]
        copy_access_list(earlier, file);
    } else {
        // The members of either group must gain nothing by now counting as the other class.
        let common = (mode >> 3) & mode & 0o7;
        mode = (mode & 0o700) | (common << 3) | common;
    }
    let _ = file.set_permissions(Permissions::from_mode(mode));
    let _ = fchown(file, Some(metadata.uid()), None);
}

#[cfg(not(unix))]
pub(super) fn copy(earlier: &Path, file: &File) {
    if let Ok(metadata) = earlier.metadata() {
        let _ = file.set_permissions(metadata.permissions());
    }
}

/// Where `earlier` has no list, that which `file` has inherited from the folder is removed.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn copy_access_list(earlier: &Path, file: &File) {
    use std::ffi::CString;
    use std::os::fd::AsRawFd;
    use std::os::unix::ffi::OsStrExt;

    const LARGEST_ATTRIBUTE: usize = 64 << 10;
    let name = c"system.posix_acl_access".as_ptr();
    let Ok(earlier) = CString::new(earlier.as_os_str().as_bytes()) else { return };
    let mut list = vec![0u8; LARGEST_ATTRIBUTE];
    // SAFETY: both names end in a zero, the lengths lie within `list`, and the descriptor is open.
    unsafe {
        let length = libc::getxattr(earlier.as_ptr(), name, list.as_mut_ptr().cast(), list.len());
        match usize::try_from(length) {
            Ok(length) => libc::fsetxattr(file.as_raw_fd(), name, list.as_ptr().cast(), length, 0),
            Err(_) => libc::fremovexattr(file.as_raw_fd(), name),
        };
    }
}
