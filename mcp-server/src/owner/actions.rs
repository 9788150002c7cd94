//! What the page's buttons do. Each leaves notices, and gives the address to go on to.

use notes::{Result, error};
use vault::{OpId, Outcome};

use super::notice::Notice;
use super::undo;
use super::visit::{View, Visit};
use crate::oauth::Now;

pub fn run(visit: &Visit<'_>) -> String {
    match visit.params.get("action") {
        Some("approve") => approve(visit),
        Some("reject") => reject(visit),
        Some("undo") => undo(visit),
        Some("revoke") => revoke(visit),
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
    let approved = for_each_shown(visit, failure, |op| {
        let outcome = visit
            .vault
            .reviewer(&visit.budget())?
            .approve(op, vault::Choice::All)?;
        tell_remarks(visit, outcome);
        Ok(())
    });

    if approved > 0 {
        let changes = visit.count(approved, "change", "件の変更");
        visit.session.tell(Notice::Done(visit.pick(
            format!("Approved {changes}."),
            format!("{changes}を承認しました。"),
        )));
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
fn for_each_shown(visit: &Visit<'_>, failure: &str, decide: impl Fn(&OpId) -> Result<()>) -> usize {
    let mut decided = 0;
    for op in visit.params.all("op") {
        match OpId::parse(op).and_then(|op| decide(&op)) {
            Ok(()) => decided += 1,
            Err(cause) => {
                let notice = Notice::failed(visit.language, &format!("{op} {failure}"), &cause);
                visit.session.tell(notice);
            }
        }
    }
    decided
}

fn undo(visit: &Visit<'_>) -> String {
    match undo::apply(visit) {
        Ok(outcome) => {
            let files = visit.count(outcome.changed.len(), "file", "個のファイル");
            visit.session.tell(Notice::Done(visit.pick(
                format!("Undone, in {files}."),
                format!("{files}を元に戻しました。"),
            )));
            tell_remarks(visit, outcome);
            visit.link(View::History, &[])
        }
        Err(cause) => {
            let what = visit.pick("Nothing was undone.", "元に戻せませんでした。");
            visit
                .session
                .tell(Notice::failed(visit.language, what, &cause));
            visit.link(View::Undo, &visit.params.kept(&undo::FIELDS))
        }
    }
}

fn revoke(visit: &Visit<'_>) -> String {
    let id = visit.params.get("grant").unwrap_or_default();
    let what = visit.pick("Nothing was revoked.", "許可を取り消せませんでした。");
    let failed = |cause| Notice::failed(visit.language, what, &cause);

    visit
        .session
        .tell(match visit.grants.revoke(id, Now::read()) {
            Ok(Some(grant)) => Notice::Done(visit.pick(
                format!("{} no longer has access.", grant.client_name),
                format!("{} の許可を取り消しました。", grant.client_name),
            )),
            Ok(None) => failed(error!(NotFound, "that grant has ended already")),
            Err(cause) => failed(error!(Internal, "{cause:#}")),
        });
    visit.link(View::Access, &[])
}

fn tell_remarks(visit: &Visit<'_>, outcome: Outcome) {
    for remark in outcome.remarks {
        visit.session.tell(Notice::Done(remark));
    }
}
