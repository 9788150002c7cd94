mod calls;
mod hidden;
mod outside;
mod past;
mod storage;

use std::fs;

use notes::Result;
use query::Budget;

use crate::fixture::{Fixture, reader_of};
use crate::{
    Author, CallReport, ClientCall, HistoryFilter, IfMissing, Limits, OpId, Operation, ScanScope,
    TrackingStatus, Vault,
};

fn tracked(files: &[(&str, &str)]) -> Fixture {
    tracked_with(files, Limits::default())
}

fn tracked_with(files: &[(&str, &str)], limits: Limits) -> Fixture {
    let vault = Fixture::limited(files, limits);
    snapshot(&vault.vault);
    vault
}

fn snapshot(vault: &Vault) -> TrackingStatus {
    let budget = Budget::unlimited();
    vault
        .snapshot(IfMissing::Await, &|_, _| (), &budget)
        .unwrap()
}

/// After a snapshot, newest first.
fn operations(vault: &Vault) -> Vec<Operation> {
    snapshot(vault);
    let reader = reader_of(vault);
    let entries = vault.history(&reader).operations(&HistoryFilter::default());
    entries
        .unwrap()
        .into_iter()
        .map(|it| it.operation)
        .collect()
}

fn newest(vault: &Vault) -> OpId {
    operations(vault)[0].id().clone()
}

fn newest_diff(vault: &Vault) -> String {
    let (op, reader) = (newest(vault), reader_of(vault));
    vault.history(&reader).with_diff(&op, None).unwrap().1
}

fn text_before(vault: &Vault, name: &str, before: impl ToString) -> Result<String> {
    let reader = reader_of(vault);
    let past = vault.text_before(&vault.history(&reader), name, &before.to_string());
    past.map(|past| past.text)
}

fn after_call(vault: &Vault, scope: ScanScope<'_>) -> CallReport {
    let call = ClientCall {
        author: Author {
            tool: "Bash".to_owned(),
            client: "claude".to_owned(),
            ..Author::default()
        },
        scope,
        moves: &[],
    };
    vault.record_call(&call, &Budget::unlimited()).unwrap()
}

fn mv(vault: &Fixture, from: &str, to: &str) {
    fs::create_dir_all(vault.file(to).parent().unwrap()).unwrap();
    fs::rename(vault.file(from), vault.file(to)).unwrap();
}

fn rm(vault: &Fixture, name: &str) {
    fs::remove_file(vault.file(name)).unwrap();
}
