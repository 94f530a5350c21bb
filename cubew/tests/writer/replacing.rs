//! Who may read a file that replaces another, and what is never renamed over.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::Command;

use cubew::MetricKind::Exclusive;
use cubew::{CnodeId, Rows, Writer, write_whole};

use crate::{FIRST, definitions, member};

fn start(path: &Path) -> Writer {
    Writer::create(path, definitions(&[Exclusive], [None], 1)).unwrap()
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().mode() & 0o777
}

#[test]
fn the_temporary_file_and_the_result_have_the_mode_of_the_earlier_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    for wanted in [0o600, 0o640, 0o664] {
        fs::write(&path, "earlier").unwrap();
        fs::set_permissions(&path, Permissions::from_mode(wanted)).unwrap();
        let writer = start(&path);
        let modes = folder.path().read_dir().unwrap().map(|file| mode(&file.unwrap().path()));
        assert_eq!(modes.collect::<Vec<_>>(), [wanted; 2]);
        writer.finish().unwrap();
        assert_eq!(mode(&path), wanted);
    }
}

#[test]
fn the_result_keeps_the_group() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.txt");
    fs::write(&path, "earlier").unwrap();
    let own = path.metadata().unwrap().gid();
    let groups = String::from_utf8(Command::new("id").arg("-G").output().unwrap().stdout).unwrap();
    // The last is for root, who may give a file to any group.
    let mut groups = groups.split_whitespace().map(|id| id.parse().unwrap()).chain([own + 1]);
    let Some(other) = groups.find(|&id| id != own && chown(&path, None, Some(id)).is_ok()) else {
        return cube_testkit::say_skipped("this user has only one group");
    };
    write_whole(&path, |file| file.write_all(b"later")).unwrap();
    assert_eq!(path.metadata().unwrap().gid(), other);
}

#[test]
#[cfg(target_os = "linux")]
fn the_result_keeps_the_access_list() {
    use std::os::fd::AsRawFd;
    let name = c"system.posix_acl_access".as_ptr();
    // The version, and entries of a tag, rights and an id: the owner, user 4321, group, mask, others.
    let entries = [(1, 6, !0), (2, 4, 4321), (4, 0, !0), (16, 4, !0), (32, 0, !0)];
    let mut list = 2_u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend([tag, 0, rights, 0].into_iter().chain(u32::to_le_bytes(id)));
    }
    let earlier = tempfile::NamedTempFile::new().unwrap();
    // SAFETY: the name ends in a zero, the length is the list's, and the descriptor is open.
    if unsafe { libc::fsetxattr(earlier.as_raw_fd(), name, list.as_ptr().cast(), list.len(), 0) }
        != 0
    {
        return cube_testkit::say_skipped("the temporary folder has no access lists");
    }
    start(earlier.path()).finish().unwrap();
    let (later, mut kept) = (fs::File::open(earlier.path()).unwrap(), vec![0_u8; list.len()]);
    // SAFETY: as above.
    unsafe { libc::fgetxattr(later.as_raw_fd(), name, kept.as_mut_ptr().cast(), kept.len()) };
    assert_eq!(kept, list);
}

#[test]
fn a_dangling_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("store")).unwrap();
    let link = folder.path().join("link.cubex");
    symlink("store/second", &link).unwrap();
    symlink("target.cubex", folder.path().join("store/second")).unwrap();
    start(&link).finish().unwrap();
    assert!(link.is_symlink());
    assert!(member(&folder.path().join("store/target.cubex"), "anchor.xml").starts_with(b"<?xml"));
}

#[test]
fn a_pipe_gets_the_report_and_stays_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    let (pipe, copy) = (folder.path().join("pipe"), folder.path().join("copy"));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::scope(|scope| {
        scope.spawn(|| fs::write(&copy, fs::read(&pipe).unwrap()).unwrap());
        start(&pipe).finish().unwrap();
    });
    assert!(pipe.metadata().unwrap().file_type().is_fifo());
    assert!(member(&copy, "anchor.xml").starts_with(b"<?xml"));
}

/// Runs `child` in a forked process, and gives its answer.
fn in_child(child: impl FnOnce() -> bool) -> bool {
    // SAFETY: the child only allocates, which the C library allows after a fork, and then exits.
    unsafe {
        let process = libc::fork();
        assert!(process >= 0, "{}", io::Error::last_os_error());
        if process == 0 {
            libc::_exit(i32::from(!child()));
        }
        let mut status = -1;
        libc::waitpid(process, &mut status, 0);
        status == 0
    }
}

#[test]
fn a_forked_child_neither_publishes_nor_removes_the_report_of_its_parent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cubex");
    let mut writer = Some(start(&path));
    let is_refused = |error: cubew::Error| error.to_string().contains("belongs to the parent");
    assert!(in_child(|| writer.take().unwrap().finish().is_err_and(is_refused)));
    assert!(in_child(|| writer.take().is_some()));
    assert!(!path.exists());

    let mut writer = writer.unwrap();
    writer.metric(FIRST, Rows::All).unwrap().write(CnodeId::new(0), &[2.5]).unwrap();
    writer.finish().unwrap();
    assert_eq!(member(&path, "0.data")[10..], 2.5_f64.to_ne_bytes());
}
