//! From a question to its reply, both in JSON.

use std::fmt;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use crate::answers::answer;
use crate::protocol::{Answer, Fault, bad_question};
use crate::state::{Request, Session};
use crate::store::Store;

/// Answers the page's questions. It keeps nothing between them but open reports and caches.
pub struct Explorer {
    pub(crate) session: Session,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Answer(Box<Answer>),
    Fault { error: Fault },
}

impl Explorer {
    /// An explorer of the reports in a store.
    pub fn new(store: impl Store + 'static) -> Self {
        Self { session: Session::new(Box::new(store)) }
    }

    /// The reply to a question, both in JSON. Setting `cancelled` ends the work at its next step.
    pub fn answer(&self, question: &str, cancelled: &AtomicBool) -> String {
        let question =
            serde_json::from_str(question).map_err(|error| bad_question(error.to_string()));
        let request = Request { session: &self.session, cancelled };
        let reply = match request.check().and(question).and_then(|it| answer(request, it)) {
            Ok(answer) => Reply::Answer(Box::new(answer)),
            Err(error) => Reply::Fault { error },
        };
        serde_json::to_string(&reply).expect("the keys of all maps are strings")
    }
}

impl fmt::Debug for Explorer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer").finish_non_exhaustive()
    }
}
