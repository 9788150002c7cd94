//! Divides a note into the passages that `section:`, `block:` and `task:` look at.

use std::borrow::Cow;
use std::cell::OnceCell;

use notes::parse::Note;
use query::meter::{Meter, cost};

use crate::tree::{Passage, TaskState};
use crate::words::fold;

/// What the meter is charged for each passage. It is high, so that it bounds their memory too.
const WORK_PER_PASSAGE: usize = 400;

/// A text that caches its folded form and its passages, for all the operators of a query.
///
/// Once the meter has run out, these are empty.
pub(crate) struct Stretch<'a> {
    pub text: &'a str,
    folded: OnceCell<String>,
    parsed: OnceCell<Box<Parsed<'a>>>,
}

#[derive(Default)]
struct Parsed<'a> {
    tags: OnceCell<Vec<Cow<'a, str>>>,
    lines: OnceCell<Vec<Stretch<'a>>>,
    blocks: OnceCell<Vec<Stretch<'a>>>,
    sections: OnceCell<Vec<Stretch<'a>>>,
    tasks: OnceCell<Vec<Stretch<'a>>>,
    open_tasks: OnceCell<Vec<Stretch<'a>>>,
    done_tasks: OnceCell<Vec<Stretch<'a>>>,
}

impl<'a> Stretch<'a> {
    pub fn new(text: &'a str) -> Self {
        Stretch {
            text,
            folded: OnceCell::new(),
            parsed: OnceCell::new(),
        }
    }

    pub fn folded(&self, meter: &Meter<'_>) -> &str {
        self.folded.get_or_init(|| {
            if !meter.affords(cost::to_fold(self.text)) {
                return String::new();
            }
            fold(self.text)
        })
    }

    pub fn tags(&self, meter: &Meter<'_>) -> &[Cow<'a, str>] {
        self.parsed().tags.get_or_init(|| {
            let text = self.text.trim_start();
            let may_have_tags = text.contains('#') || text.starts_with("---");
            if !may_have_tags || !meter.affords(cost::to_parse(text)) {
                return Vec::new();
            }
            Note::parse_fragment(text).all_tags(text)
        })
    }

    pub fn passages(&self, kind: Passage, meter: &Meter<'_>) -> &[Stretch<'a>] {
        let parsed = self.parsed();
        let kept = match kind {
            Passage::Line => &parsed.lines,
            Passage::Block => &parsed.blocks,
            Passage::Section => &parsed.sections,
            Passage::Task(TaskState::Any) => &parsed.tasks,
            Passage::Task(TaskState::Open) => &parsed.open_tasks,
            Passage::Task(TaskState::Done) => &parsed.done_tasks,
        };

        kept.get_or_init(|| divide(self.text, kind, meter))
    }

    fn parsed(&self) -> &Parsed<'a> {
        self.parsed.get_or_init(Box::default)
    }
}

fn divide<'a>(text: &'a str, kind: Passage, meter: &Meter<'_>) -> Vec<Stretch<'a>> {
    if !meter.affords(cost::to_parse(text)) {
        return Vec::new();
    }

    let parts = match kind {
        Passage::Line => text.lines().collect(),
        Passage::Block => blocks(text),
        Passage::Section => sections(text),
        Passage::Task(state) => tasks(text, state),
    };
    if !meter.affords(parts.len() * WORK_PER_PASSAGE) {
        return Vec::new();
    }
    parts.into_iter().map(Stretch::new).collect()
}

/// Cuts before each heading.
fn sections(text: &str) -> Vec<&str> {
    let note = Note::parse(text);
    let cuts = note.headings.iter().map(|heading| heading.span.start);

    cut_at(text, cuts.collect())
}

/// Cuts around each heading, before each list item, and at blank lines.
fn blocks(text: &str) -> Vec<&str> {
    let note = Note::parse(text);

    let mut cuts = Vec::new();
    for heading in &note.headings {
        cuts.extend([heading.span.start, heading.span.end]);
    }
    cuts.extend(note.items.iter().map(|item| item.span.start));
    for blank_line in ["\n\n", "\n\r\n"] {
        cuts.extend(text.match_indices(blank_line).map(|(offset, _)| offset));
    }

    cut_at(text, cuts)
}

/// The text of each task that is in `state`.
fn tasks(text: &str, state: TaskState) -> Vec<&str> {
    let mut tasks = notes::tasks::list(text, &Note::parse(text));
    match state {
        TaskState::Any => {}
        TaskState::Open => tasks.retain(|task| task.is_open()),
        TaskState::Done => tasks.retain(|task| !task.is_open()),
    }

    tasks.into_iter().map(|task| task.text).collect()
}

fn cut_at(text: &str, mut cuts: Vec<usize>) -> Vec<&str> {
    cuts.extend([0, text.len()]);
    cuts.sort_unstable();

    cuts.array_windows()
        .map(|&[start, end]| &text[start..end])
        .collect()
}
