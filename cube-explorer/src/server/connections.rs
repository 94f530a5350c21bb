//! Bounds the open connections, so that those without the token cannot crowd out those with it.

use std::collections::VecDeque;
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, Mutex};

use crate::state::lock;

/// Of each of the two kinds. All of them fit the usual limit of 1,024 open files.
const MAX_CONNECTIONS: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Connections(Mutex<Open>);

#[derive(Debug, Default)]
struct Open {
    /// Those that have not shown the token yet, oldest first.
    anonymous: VecDeque<Arc<TcpStream>>,
    authenticated: usize,
}

/// Counts as open until it is dropped.
pub(super) struct Connection<'a> {
    pub(super) stream: Arc<TcpStream>,
    all: &'a Connections,
    is_authenticated: bool,
}

impl Connections {
    /// A new connection always gets its chance. If need be, the oldest anonymous one is closed.
    pub(super) fn accept(&self, stream: TcpStream) -> Connection<'_> {
        let stream = Arc::new(stream);
        let anonymous = &mut lock(&self.0).anonymous;
        if anonymous.len() >= MAX_CONNECTIONS
            && let Some(oldest) = anonymous.pop_front()
        {
            // This wakes its thread, and fails only if the other end has gone already.
            let _ = oldest.shutdown(Shutdown::Both);
        }
        anonymous.push_back(stream.clone());
        Connection { stream, all: self, is_authenticated: false }
    }
}

impl Connection<'_> {
    /// Notes that it has shown the token. False if too many others have.
    pub(super) fn authenticate(&mut self) -> bool {
        let mut open = lock(&self.all.0);
        if !self.is_authenticated && open.authenticated < MAX_CONNECTIONS {
            open.anonymous.retain(|other| !Arc::ptr_eq(other, &self.stream));
            open.authenticated += 1;
            self.is_authenticated = true;
        }
        self.is_authenticated
    }
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        let mut open = lock(&self.all.0);
        if self.is_authenticated {
            open.authenticated -= 1;
        } else {
            open.anonymous.retain(|other| !Arc::ptr_eq(other, &self.stream));
        }
    }
}
