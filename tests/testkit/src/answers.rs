//! What the originals answer on our own fixtures, so that a comparison needs no original.
//!
//! `tests/answers/TOPIC.txt` holds each question on a line that begins with `>>> `, then the answer
//! and one more line end.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Mutex;

use crate::repository;

const MARK: &str = ">>> ";

/// Tests of one topic run in threads of one process.
static FILES: Mutex<()> = Mutex::new(());

fn parse(text: &str) -> BTreeMap<String, String> {
    let mut answers: Vec<(String, String)> = Vec::new();
    for line in text.split_inclusive('\n') {
        match line.strip_prefix(MARK) {
            Some(question) => answers.push((question.trim_end().to_owned(), String::new())),
            None => answers.last_mut().expect("a question comes first").1.push_str(line),
        }
    }
    for (_, answer) in &mut answers {
        answer.pop();
    }
    answers.into_iter().collect()
}

/// The recorded answer to a question. `fresh` is what the original says now, if it is present.
///
/// The two must agree, unless `CUBE_RECORD` is set: then the fresh one is recorded.
#[track_caller]
pub fn recorded_answer(topic: &str, question: &str, fresh: Option<String>) -> String {
    let path = repository().join(format!("tests/answers/{topic}.txt"));
    let _lock = FILES.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let mut answers = parse(&fs::read_to_string(&path).unwrap_or_default());
    if let Some(fresh) = &fresh
        && std::env::var_os("CUBE_RECORD").is_some()
    {
        answers.insert(question.to_owned(), fresh.clone());
        let sections = answers.iter().map(|(asked, answer)| format!("{MARK}{asked}\n{answer}\n"));
        fs::write(&path, sections.collect::<String>()).expect("the record can be written");
    }
    let advice = "record it with CUBE_ORIGINALS and CUBE_RECORD=1";
    let Some(recorded) = answers.remove(question) else {
        panic!("{} has no answer to `{question}`; {advice}", path.display());
    };
    if let Some(fresh) = fresh {
        assert_eq!(fresh, recorded, "the original has another answer to `{question}`; {advice}");
    }
    recorded
}
