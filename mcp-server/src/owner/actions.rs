//! What the page's buttons do. Each action stores notices, and returns the address to redirect to.

use notes::{Result, error};
use vault::{FileChoice, OpId, Outcome};

use super::notice::Notice;
use super::ticks::Ticks;
use super::undo;
use super::visit::{View, Visit};
use crate::oauth::{GrantLimits, Now};
use crate::page::grant_limits;

pub fn run(visit: &Visit<'_>) -> String {
    match visit.params.get("action") {
        Some("approve") => approve(visit),
        Some("reject") => reject(visit),
        Some("undo") => undo(visit),
        Some("revoke") => revoke(visit),
        Some("limit") => limit(visit),
        Some("sign-out") => {
            visit.session.end();
            visit.link(View::Waiting, &[])
        }
        // Such as signing in again, from a second tab.
        _ => visit.link(View::Waiting, &[]),
    }
}

fn approve(visit: &Visit<'_>) -> String {
    let failure = visit.pick("was not approved.", "を承認できませんでした。");
    let waiting = visit.vault.waiting();
    let mut skipped = 0;
    let approved = for_each_shown(visit, failure, |op| {
        let shown = waiting.iter().find(|it| it.entry.operation.id() == op);
        let ticks = Ticks {
            key: op.as_str(),
            parts: shown.map_or(&[], |it| it.changes.parts()),
        };
        let reviewer = visit.vault.reviewer(&visit.budget())?;
        let outcome = reviewer.approve(op, FileChoice::Without(&ticks.left_out(visit)))?;

        skipped += outcome.skipped.len();
        tell_remarks(visit, &outcome);
        Ok(())
    });

    if approved > 0 {
        let changes = visit.count(approved, "change", "件の変更");
        let paths = visit.count(skipped, "path", "件のパス");
        visit.session.tell(Notice::Done(match skipped {
            0 => visit.pick(
                format!("Approved {changes}."),
                format!("{changes}を承認しました。"),
            ),
            _ => visit.pick(
                format!("Approved {changes}, without {paths}."),
                format!("{paths}を除いて、{changes}を承認しました。"),
            ),
        }));
    }
    visit.link(View::Waiting, &[])
}

fn reject(visit: &Visit<'_>) -> String {
    let why = visit.params.get("why");
    let failure = visit.pick("was not rejected.", "を却下できませんでした。");
    let rejected = for_each_shown(visit, failure, |op| {
        visit.vault.reviewer(&visit.budget())?.reject(op, why)
    });

    if rejected > 0 {
        let changes = visit.count(rejected, "change", "件の変更");
        visit.session.tell(Notice::Done(visit.pick(
            format!("Rejected {changes}."),
            format!("{changes}を却下しました。"),
        )));
    }
    visit.link(View::Waiting, &[])
}

/// Decides on the operations that the form names, and never on one that came later. One that fails
/// does not stop the rest. Gives how many were decided.
fn for_each_shown(
    visit: &Visit<'_>,
    failure: &str,
    mut decide: impl FnMut(&OpId) -> Result<()>,
) -> usize {
    let mut decided = 0;
    let field = visit.params.get("all").map_or("op", |_| "shown");
    for op in visit.params.all(field) {
        match OpId::parse(op)
            .map_err(notes::Error::from)
            .and_then(|op| decide(&op))
        {
            Ok(()) => decided += 1,
            Err(cause) => {
                let notice = Notice::Failed(format!("{op} {failure}"), cause);
                visit.session.tell(notice);
            }
        }
    }
    decided
}

fn undo(visit: &Visit<'_>) -> String {
    let notice = match undo::apply(visit) {
        Ok(Some(outcome)) => {
            let files = visit.count(outcome.changed.len(), "file", "個のファイル");
            visit.session.tell(Notice::Done(match visit.params.get("restore") {
                Some(_) => visit.pick("Restored.", "復元しました。").to_owned(),
                None => visit.pick(format!("Undone, in {files}."), format!("{files}を元に戻しました。")),
            }));
            tell_remarks(visit, &outcome);

            let note = visit.params.get("restore").map(|note| ("note", note));
            return visit.link(View::History, note.as_slice());
        }
        Ok(None) => Notice::Problem(String::from(visit.pick(
            "Nothing was undone, since it would no longer do just what the preview showed. Look at it again.",
            "プレビューの後に内容が変わったため、元に戻していません。もう一度確認してください。",
        ))),
        Err(cause) => {
            let what = visit.pick("Nothing was undone.", "元に戻せませんでした。");
            Notice::Failed(what.to_owned(), cause)
        }
    };
    visit.session.tell(notice);
    visit.link(View::Undo, &visit.params.kept(&undo::FIELDS))
}

fn revoke(visit: &Visit<'_>) -> String {
    let id = visit.params.get("grant").unwrap_or_default();
    let done = visit.grants.revoke(id, Now::read()).map(|grant| {
        let client = grant?.client_name;
        Some(visit.pick(
            format!("{client} no longer has access."),
            format!("{client} の許可を取り消しました。"),
        ))
    });
    tell_of_grant(visit, done)
}

fn limit(visit: &Visit<'_>) -> String {
    let id = visit.params.get("grant").unwrap_or_default();
    let limits = GrantLimits::from_form(|name| visit.params.get(name));
    if let Some(problem) = grant_limits::problem(visit.language, &limits) {
        let unsaved = visit.pick("Nothing was saved. ", "保存していません。");
        visit
            .session
            .tell(Notice::Problem(format!("{unsaved}{problem}")));

        let typed = limits.lists().map(|(name, _)| name);
        return visit.link(
            View::Access,
            &visit.params.kept(&[&typed[..], &["grant"]].concat()),
        );
    }

    let done = visit
        .grants
        .set_limits(id, limits, Now::read())
        .map(|client| {
            let client = client?;
            Some(visit.pick(
                format!("The limits of {client} hold from its next call."),
                format!("{client} の制限を保存しました。次の呼び出しから適用されます。"),
            ))
        });
    tell_of_grant(visit, done)
}

/// `done` has no text if there is no such grant.
fn tell_of_grant(visit: &Visit<'_>, done: anyhow::Result<Option<String>>) -> String {
    let ended = visit.pick(
        "That grant has ended already.",
        "その許可はすでに終了しています。",
    );
    let failed = visit.pick("The grant was not changed.", "許可を変更できませんでした。");

    visit.session.tell(match done {
        Ok(Some(text)) => Notice::Done(text),
        Ok(None) => Notice::Problem(ended.to_owned()),
        Err(cause) => Notice::Failed(failed.to_owned(), error!(Internal, "{cause:#}")),
    });
    visit.link(View::Access, &[])
}

fn tell_remarks(visit: &Visit<'_>, outcome: &Outcome) {
    for notice in Notice::remarks_of(outcome) {
        visit.session.tell(notice);
    }
}
