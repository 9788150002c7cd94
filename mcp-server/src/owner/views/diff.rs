//! An operation's changes, in amounts that a browser and a person can take. Whatever is left out is
//! said to be, with a link to it.

use std::ops::Range;

use maud::{Markup, html};
use vault::{ChangeKind, ChangeSet, DiffPassage, FileChange};

use super::folds::{Fold, folded};
use super::parts::{Pager, name};
use super::picture;
use super::rows::{brief_rows, rows};
use crate::owner::visit::{View, Visit};

const FILES_IN_BRIEF: usize = 10;
const FILES_ON_A_PAGE: usize = 100;
const ROWS_ON_A_PAGE: usize = 2000;

pub struct Diff<'a> {
    visit: &'a Visit<'a>,
    files: Vec<FileChange>,
    folds: Vec<Option<Fold>>,
    /// The view that shows all of it, and the fields that it needs for that.
    view: View,
    fields: &'a [(&'a str, &'a str)],
}

impl<'a> Diff<'a> {
    pub fn new(
        visit: &'a Visit<'a>,
        changes: &ChangeSet,
        view: View,
        fields: &'a [(&'a str, &'a str)],
    ) -> Diff<'a> {
        let (files, folds) = folded(changes.by_file());
        Diff {
            visit,
            files,
            folds,
            view,
            fields,
        }
    }

    /// The first few files, for a list of operations.
    pub fn brief(&self) -> Markup {
        let mut shown = 0;
        let mut parts = Vec::new();
        for group in self
            .groups(0..self.files.len())
            .into_iter()
            .take(FILES_IN_BRIEF)
        {
            shown += group.len();
            parts.push(self.group(group, FILES_IN_BRIEF));
        }

        let total = self.files.len();
        let see_all = self.visit.pick(
            format!("This shows {shown} of {total} changes. See them all"),
            format!("{total}件のうち{shown}件を表示しています。すべて見る"),
        );
        html! {
            @for part in parts { (part) }
            @if shown < total {
                p { a href=(self.visit.link(self.view, self.fields)) { (see_all) } }
            }
        }
    }

    /// A page of the files, or of the lines of the query's `file`.
    pub fn paged(&self) -> Markup {
        let chosen = self.visit.params.number("file");
        if let Some(index) = chosen.filter(|index| *index < self.files.len()) {
            return self.whole_file(index);
        }

        let pager = Pager::new(self.visit, self.files.len(), FILES_ON_A_PAGE);
        html! {
            .stack {
                @for group in self.groups(pager.items.clone()) {
                    (self.group(group, FILES_ON_A_PAGE))
                }
            }
            (pager.links(self.visit, self.view, self.fields))
        }
    }

    /// Each run of link updates or of equal edits is one group, and so is each other change.
    fn groups(&self, indices: Range<usize>) -> Vec<Range<usize>> {
        let mut groups: Vec<Range<usize>> = Vec::new();
        for index in indices {
            match groups.last_mut() {
                Some(last)
                    if self.folds[index].is_some()
                        && self.folds[last.start] == self.folds[index] =>
                {
                    last.end += 1;
                }
                _ => groups.push(index..index + 1),
            }
        }
        groups
    }

    /// Shows at most `most` of the files that are folded.
    fn group(&self, mut group: Range<usize>, most: usize) -> Markup {
        let Some(fold) = self.folds[group.start] else {
            return self.file_in_brief(group.start);
        };
        // A page that begins among link updates has no move above to fold them under.
        let is_open = fold == Fold::LinkUpdates && group.start.is_multiple_of(FILES_ON_A_PAGE);
        let example = if fold == Fold::LinkUpdates {
            None
        } else {
            group.next()
        };

        let goes_on = self.folds.get(group.end) == Some(&Some(fold));

        let visit = self.visit;
        let files = visit.count(group.len(), "file", "ファイル");
        let others = visit.count(group.len(), "other file", "ファイル");
        let summary = match example {
            None => visit.pick(
                format!("Links updated in {files}"),
                format!("リンクの更新（{files}）"),
            ),
            Some(_) => visit.pick(
                format!("The same change in {others}"),
                format!("ほかの{others}も同じ変更"),
            ),
        };
        html! {
            @if let Some(index) = example { (self.file_in_brief(index)) }
            @if !group.is_empty() {
                details open[is_open] {
                    summary { (summary) @if goes_on { (visit.pick(", and more on the next page", "（次のページに続く）")) } }
                    .stack {
                        @for index in group.clone().take(most) { (self.file_in_brief(index)) }
                        @if group.len() > most {
                            p { a href=(visit.link(self.view, self.fields)) { (visit.pick("See them all", "すべて見る")) } }
                        }
                    }
                }
            }
        }
    }

    fn file_in_brief(&self, index: usize) -> Markup {
        let change = &self.files[index];
        let (shown, is_cut) = brief_rows(change);

        let index = index.to_string();
        let whole = self
            .visit
            .link(self.view, &[self.fields, &[("file", &index)]].concat());
        let see_all = self.visit.pick(
            "There is more. See all the changes to this file",
            "続きがあります。このファイルの変更をすべて見る",
        );
        html! {
            section.file {
                (self.heading(change))
                @for row in shown { (row.markup()) }
                @if is_cut { p { a href=(whole) { (see_all) } } }
            }
        }
    }

    fn whole_file(&self, index: usize) -> Markup {
        let change = &self.files[index];
        let rows = rows(change);
        let pager = Pager::new(self.visit, rows.len(), ROWS_ON_A_PAGE);

        let index = index.to_string();
        let fields = [self.fields, &[("file", &index)]].concat();
        html! {
            p {
                a href=(self.visit.link(self.view, self.fields)) {
                    (self.visit.pick("Back to all files", "すべてのファイルに戻る"))
                }
            }
            section.file {
                (self.heading(change))
                @for row in &rows[pager.items.clone()] { (row.markup()) }
            }
            (pager.links(self.visit, self.view, &fields))
        }
    }

    fn heading(&self, change: &FileChange) -> Markup {
        let visit = self.visit;
        html! {
            h3 {
                @match change.kind {
                    ChangeKind::Create => span.badge.good { (visit.pick("New", "新規")) },
                    ChangeKind::Trash => span.badge.bad { (visit.pick("To trash", "ゴミ箱へ")) },
                    ChangeKind::MakeFolder => span.badge.good { (visit.pick("New folder", "フォルダを作成")) },
                    ChangeKind::RemoveFolder => span.badge.bad { (visit.pick("Remove empty folder", "空のフォルダを削除")) },
                    ChangeKind::Move(_) => span.badge.open { (visit.pick("Move", "移動")) },
                    ChangeKind::Edit => span.badge { (visit.pick("Edit", "編集")) },
                    ChangeKind::Arrive => span.badge.open { (visit.pick("Comes under review", "承認制の対象に入る")) },
                    ChangeKind::LinkUpdate => {},
                }
                (name(&change.path))
                @if let ChangeKind::Move(to) = &change.kind { " → " (name(to)) }
            }
            @if let Some(address) = self.picture_of(change) {
                img src=(address) alt=(change.path) loading="lazy";
            }
            @if let Some(remark) = self.unseen_change(change) {
                p { small { (remark) } }
            }
        }
    }

    fn picture_of(&self, change: &FileChange) -> Option<String> {
        let is_stored = matches!(change.kind, ChangeKind::Create | ChangeKind::Trash);
        picture::media_type(&change.path).filter(|_| is_stored && self.view == View::Operation)?;

        let fields = [self.fields, &[("path", change.path.as_str())]].concat();
        Some(self.visit.link(View::Picture, &fields))
    }

    /// Says what changes where the rows cannot show it.
    fn unseen_change(&self, change: &FileChange) -> Option<String> {
        match change.passages.first()? {
            DiffPassage::Binary(bytes) => Some(self.visit.pick(
                format!("Not text: {bytes} bytes."),
                format!("テキストではありません（{bytes}バイト）。"),
            )),
            DiffPassage::Text(_) if change.passages.iter().any(changes_only_line_ends) => {
                let remark = self.visit.pick(
                    "Lines that look alike differ in their line endings.",
                    "同じに見える行は、改行コードが異なります。",
                );
                Some(remark.to_owned())
            }
            DiffPassage::Text(_) => None,
        }
    }
}

fn changes_only_line_ends(passage: &DiffPassage) -> bool {
    match passage {
        DiffPassage::Text(text) => text.old != text.new && text.old.lines().eq(text.new.lines()),
        DiffPassage::Binary(_) => false,
    }
}
