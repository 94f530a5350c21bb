//! An address for a browser's command line, which every user of the machine can read.

use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

/// A code that leads to the token once, and only for the user who runs the server.
#[derive(Debug)]
pub(super) struct Invitation {
    pub(super) code: String,
    is_spent: AtomicBool,
}

/// Who owns the socket at a local port, by Linux's table of sockets, if it leads to `remote`.
fn owner(table: &str, local: u16, remote: u16) -> Option<&str> {
    let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
    let ends = [local, remote].map(|port| format!("{loopback:08X}:{port:04X}"));
    table.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        // State 01 is an open connection. A closed one is listed as root's.
        [_, from, to, "01", _, _, _, user, ..] if ends == [from, to] => Some(user),
        _ => None,
    })
}

/// Where the system does not list its sockets, all that guards the code is that it works once.
fn is_same_user(table: &str, server: u16, client: u16) -> bool {
    table.lines().nth(1).is_none()
        || owner(table, client, server)
            .is_some_and(|user| user == "0" || Some(user) == owner(table, server, client))
}

impl Invitation {
    pub(super) fn new() -> io::Result<Self> {
        Ok(Self { code: super::secret()?, is_spent: AtomicBool::new(false) })
    }

    pub(super) fn redeem(&self, target: &str, stream: &TcpStream) -> bool {
        let is_welcome = || {
            let table = fs::read_to_string("/proc/net/tcp").unwrap_or_default();
            let ends = stream.local_addr().ok().zip(stream.peer_addr().ok());
            ends.is_some_and(|(server, client)| is_same_user(&table, server.port(), client.port()))
        };
        target.strip_prefix('/') == Some(&self.code)
            && is_welcome()
            && !self.is_spent.swap(true, Ordering::Relaxed)
    }
}

#[test]
#[cfg(target_endian = "little")]
fn another_user_is_not_welcome() {
    let table = "sl local_address rem_address st tx_queue:rx_queue tr:when retrnsmt uid
        0: 0100007F:0001 0100007F:0002 01 0:0 00:0 0 1000
        1: 0100007F:0002 0100007F:0001 01 0:0 00:0 0 1000
        2: 0100007F:0001 0100007F:0003 01 0:0 00:0 0 1000
        3: 0100007F:0003 0100007F:0001 01 0:0 00:0 0 1001
        4: 0100007F:0004 0100007F:0001 05 0:0 00:0 0 0";
    assert_eq!(
        [2, 3, 4, 5].map(|client| is_same_user(table, 1, client)),
        [true, false, false, false]
    );
}
