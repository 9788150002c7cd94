//! What an undo would do, before it is done.

use std::collections::HashSet;

use maud::{Markup, html};
use notes::Result;

use super::diff::Diff;
use super::{parts, refusal};
use crate::owner::notice::Notice;
use crate::owner::undo::{FIELDS, Preview, preview};
use crate::owner::visit::{View, Visit};

const FORM: &str = "undo";

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    let preview = preview(visit)?;
    let outcome = &preview.dry_run.outcome;
    if outcome.changed.is_empty() {
        let text = visit.pick(
            "The files are already as undoing this would leave them.",
            "ファイルはすでに元の状態です。",
        );
        return Ok(html! { (in_the_way(visit, &preview)) p.empty { (text) } });
    }

    let target = visit.params.kept(&FIELDS);
    let shown = preview.fingerprint();
    let fields = [&target[..], &[("action", "undo"), ("shown", &shown)]].concat();
    let broken = outcome
        .broken
        .iter()
        .map(|it| (it.path.to_string(), it.target.clone()));
    let [heading, explanation, button] = words(visit, &preview);

    Ok(html! {
        div {
            h1 { (parts::name(&heading)) }
            small { (visit.pick("Nothing has changed yet. ", "まだ何も変更していません。")) (explanation) }
        }
        (in_the_way(visit, &preview))
        (operations(visit, &preview))
        (preview.ticks().list(visit, FORM, &HashSet::new()))
        (Diff::new(visit, &preview.dry_run.changes, View::Undo, &target).paged())
        (parts::broken_links(visit, &Vec::from_iter(broken)))
        @for notice in Notice::remarks_of(outcome) { (refusal::notice(visit, &notice)) }
        form.links id=(FORM) method="post" {
            (visit.hidden_fields(&fields))
            (parts::idle_button())
            button.primary { (button) }
            a href=(visit.link(View::History, &[])) { (visit.pick("Cancel", "キャンセル")) }
        }
    })
}

/// The heading, the line below it, and the button.
fn words(visit: &Visit<'_>, preview: &Preview) -> [String; 3] {
    if let Some(note) = visit.params.get("restore") {
        return visit.pick(
            [
                &format!("Restore an earlier text of {note}"),
                "This replaces all that was written since, and can be undone.",
                "Restore",
            ]
            .map(String::from),
            [
                &format!("{note} を以前の内容に復元します"),
                "その後の編集はすべて置き換わります。復元は元に戻せます。",
                "復元する",
            ]
            .map(String::from),
        );
    }

    let files = visit.count(preview.dry_run.changes.file_count(), "file", "個のファイル");
    let button = match preview.blocked_files[..] {
        [] => visit.pick("Undo", "元に戻す"),
        _ => visit.pick("Undo the rest", "残りを元に戻す"),
    };
    visit.pick(
        [
            &format!("Undoing would change {files}"),
            "Later edits elsewhere in these files are kept.",
            button,
        ]
        .map(String::from),
        [
            &format!("元に戻すと{files}が変わります"),
            "ほかの箇所へのその後の編集は残ります。",
            button,
        ]
        .map(String::from),
    )
}

fn in_the_way(visit: &Visit<'_>, preview: &Preview) -> Markup {
    html! {
        @if !preview.blocked_files.is_empty() {
            .problem.outdated {
                (visit.pick(
                    "These cannot be undone, and stay as they are, with what depends on them.",
                    "次のファイルは元に戻せないため、関連する変更とともにそのまま残します。",
                ))
                .why { (refusal::blocked_files(visit, &preview.blocked_files)) }
            }
        }
    }
}

fn operations(visit: &Visit<'_>, preview: &Preview) -> Markup {
    let undone = &preview.dry_run.undone;
    let Some(first) = undone.first() else {
        return html! {};
    };

    let client = parts::client(visit, &first.author.client);
    let count = visit.count(undone.len(), "operation", "件の操作");
    let title = visit.pick(
        format!("{count} by {client}"),
        format!("{client} による{count}"),
    );
    parts::operations(visit, &title, undone)
}
