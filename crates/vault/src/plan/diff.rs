//! Steps as a diff for people and agents to read.

use notes::text::cr_as_lf;

use super::content::Content;
use super::edit::Edit;
use super::files::Arrival;
use super::step::Step;

const BINARY: &str = "(binary)\n";

pub(super) fn of_step(step: &Step) -> String {
    match step {
        Step::Create { path, content, .. } => {
            format!("--- /dev/null\n+++ {path}\n{}", whole('+', content))
        }
        Step::Trash { path, content } => {
            format!("--- {path}\n+++ /dev/null\n{}", whole('-', content))
        }
        Step::Move { from, to, .. } => format!("rename from {from}\nrename to {to}\n"),
        Step::MakeFolder { path } => format!("make folder {path}\n"),
        Step::RemoveFolder { path } => format!("remove folder {path}\n"),
        Step::Edit { edit, .. } => of_edit(edit),
    }
}

impl Arrival {
    pub fn diff(&self) -> String {
        let content = self
            .text
            .as_ref()
            .map_or(BINARY.to_owned(), |text| signed('+', text));
        format!("+++ {} (comes under review)\n{content}", self.path)
    }
}

fn of_edit(edit: &Edit) -> String {
    let mut diff = format!("--- {0}\n+++ {0}\n", edit.path);
    for hunk in &edit.hunks {
        diff += &format!("@@ line {} @@\n", hunk.line);
        diff += &signed('-', &hunk.old);
        diff += &signed('+', &hunk.new);
    }
    diff
}

fn whole(sign: char, content: &Content) -> String {
    match content.text() {
        Some(text) => signed(sign, text),
        None => BINARY.to_owned(),
    }
}

fn signed(sign: char, text: &str) -> String {
    cr_as_lf(text)
        .lines()
        .map(|line| format!("{sign}{line}\n"))
        .collect()
}
