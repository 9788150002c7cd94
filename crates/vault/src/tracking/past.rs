//! The text that a file had at an earlier point: its copy, with the edits since then taken back.

use std::collections::BTreeSet;

use jiff::Timestamp;
use notes::path::{self, VaultPath};
use notes::{Error, Result, bail, error, text};
use protocol::Version;

use super::record::CLOCK_LAG;
use super::{IfMissing, ScanScope, Tracker, TrackingSession};
use crate::history::{History, Operation};
use crate::moment;
use crate::op_id::OpId;
use crate::plan::{Edit, Step};
use crate::reading::Fragment;

/// Shorter hexadecimal text, such as `7d`, is an age.
const MIN_ID_LENGTH: usize = 9;

/// A file as it once was.
pub struct PastText {
    /// Its path then.
    pub path: VaultPath,
    /// Its text then.
    pub text: String,
    /// The part that the caller's name picks.
    pub fragment: Option<Fragment>,
}

/// The history from some point on.
struct Since {
    time: Timestamp,
    /// Whether the point is a time, which can lie between a change and the snapshot that found it.
    is_time: bool,
    /// Oldest first.
    operations: Vec<Operation>,
}

/// What has become of one file.
struct FileHistory {
    path: VaultPath,
    /// Until it was first deleted.
    edits: Vec<Edit>,
    deleted_with: Option<Vec<u8>>,
    /// Its version, while it is deleted.
    in_trash: Option<Version>,
    has_gap: bool,
}

impl Tracker {
    /// The file that `name` means or meant, before the operation or time `before`.
    pub fn text_before(&self, history: &History<'_>, name: &str, before: &str) -> Result<PastText> {
        // A refusal must not keep what the snapshot has found from being saved.
        let read = self.with_session(history.reader, history.journal, |session| {
            session.record_outside(ScanScope::Vault, IfMissing::Await)?;
            let since = session.since(history, before.trim());
            Ok(since.and_then(|since| session.text_at(&since, name)))
        })?;

        read.unwrap_or_else(|| {
            bail!(
                Invalid,
                "earlier texts are kept only once the owner has run `my-bridge snapshot`; see history for an operation's diff"
            )
        })
    }
}

impl TrackingSession<'_> {
    fn since(&self, history: &History<'_>, before: &str) -> Result<Since> {
        let op = OpId::parse(before)
            .ok()
            .filter(|_| before.len() >= MIN_ID_LENGTH);
        let first = op
            .map(|op| history.entry(&op))
            .transpose()?
            .map(|it| it.operation);
        let time = match &first {
            Some(first) => first.time,
            None => moment::start_of(before)?,
        };

        let head = &self.store.head;
        let is_pruned = head
            .first_op
            .as_ref()
            .is_some_and(|op| self.journal.operation(op).is_none());
        let oldest = is_pruned
            .then(|| self.journal.operations().last())
            .flatten();
        let begins = oldest.map_or(head.began, |oldest| oldest.time.max(head.began));
        if time < begins {
            bail!(
                NotFound,
                "the record of this vault begins at {begins:.3}; give a later `before`"
            );
        }

        let is_since = |operation: &Operation| match &first {
            Some(first) => operation.op >= first.op,
            None => operation.time >= time,
        };
        let mut operations: Vec<_> = self.journal.operations().take_while(is_since).collect();
        operations.reverse();
        Ok(Since {
            time,
            is_time: first.is_none(),
            operations,
        })
    }

    fn text_at(&self, since: &Since, name: &str) -> Result<PastText> {
        let (paths, fragment) = match self.reader.find_part(name) {
            Ok((file, fragment)) => {
                let today = file.path();
                (vec![today.clone(), self.path_then(since, today)?], fragment)
            }
            Err(_) => self.paths_of_gone(since, name)?,
        };

        for path in paths {
            if let Some(trail) = self.trail(since, &path)? {
                let text = text::decode(&path, &self.first_bytes(since, trail, &path)?)?;
                return Ok(PastText {
                    path,
                    text,
                    fragment,
                });
            }
        }
        bail!(
            NotFound,
            "there was no {name} then; see history for the paths that have changed"
        )
    }

    /// Where the file that is at `today` was before its moves.
    fn path_then(&self, since: &Since, today: &VaultPath) -> Result<VaultPath> {
        let mut path = today.clone();
        for operation in since.operations.iter().rev() {
            if operation.changed.binary_search(&path).is_err() {
                continue;
            }
            let record = self.journal.record(&operation.op)?;
            for step in record.iter().flat_map(|record| record.steps().rev()) {
                match step {
                    Step::Move { from, to, .. } => path = path.after_move(to, from),
                    Step::Create { path: made, .. } if *made == path => return Ok(path),
                    _ => {}
                }
            }
        }
        Ok(path)
    }

    /// The paths that `name` may have meant, although it means none today.
    fn paths_of_gone(
        &self,
        since: &Since,
        name: &str,
    ) -> Result<(Vec<VaultPath>, Option<Fragment>)> {
        let name = name.trim().trim_start_matches("[[").trim_end_matches("]]");
        let changed = since.operations.iter().flat_map(|it| &it.changed);
        let mut known: BTreeSet<&VaultPath> = changed.collect();
        known.extend(self.store.files().map(|(path, _)| path));

        let parts = name
            .split_once('#')
            .map(|(file, part)| (file, Fragment::parse(part)));
        for (file, fragment) in [(name, None)].into_iter().chain(parts) {
            let Ok(wanted) = self.reader.path_of(file).map(|it| path::key(&it)) else {
                continue;
            };
            let is_meant = |key: &str| key == wanted || path::without_md(key) == wanted;

            let mut found = Vec::new();
            for &path in &known {
                let key = path::key(path);
                if is_meant(path::name(&key)) || is_meant(&key) {
                    let then = self.path_then(since, path)?;
                    match [path, &then]
                        .into_iter()
                        .find(|it| matches!(self.trail(since, it), Ok(Some(_))))
                    {
                        Some(then) if is_meant(&key) => return Ok((vec![then.clone()], fragment)),
                        then => found.extend(then.cloned()),
                    }
                }
            }

            found.sort();
            found.dedup();
            match found.len() {
                0 => {}
                1 => return Ok((found, fragment)),
                _ => bail!(
                    Ambiguous,
                    "several files were called {file}: {}; give the whole path",
                    text::listing(found)
                ),
            }
        }
        Ok((Vec::new(), None))
    }

    /// `None` if no file was at `start`, or if it has been anywhere that is hidden today.
    fn trail(&self, since: &Since, start: &VaultPath) -> Result<Option<FileHistory>> {
        let is_hidden = |path: &VaultPath| self.reader.policy.is_hidden(path);
        if is_hidden(start) {
            return Ok(None);
        }
        let mut trail = FileHistory {
            path: start.clone(),
            edits: Vec::new(),
            deleted_with: None,
            in_trash: None,
            has_gap: false,
        };

        for operation in &since.operations {
            self.reader.budget().check()?;
            // The move of a folder does not list the files that were deleted from it.
            if trail.in_trash.is_none() && operation.changed.binary_search(&trail.path).is_err() {
                continue;
            }

            let record = self.journal.record(&operation.op)?;
            trail.has_gap |= record.is_none();
            for step in record.iter().flat_map(|record| record.steps()) {
                let is_earlier = since.has_missed(operation, step);
                if !(is_earlier || trail.take(step)) || is_hidden(&trail.path) {
                    return Ok(None);
                }
            }
            trail.has_gap |=
                trail.deleted_with.is_none() && operation.uncopied().contains(&trail.path);
        }

        let was_there =
            trail.deleted_with.is_some() || trail.has_gap || self.store.get(&trail.path).is_some();
        Ok(was_there.then_some(trail))
    }

    fn first_bytes(&self, since: &Since, trail: FileHistory, path: &VaultPath) -> Result<Vec<u8>> {
        let copy = || {
            let is_old_enough = self.store.get(&trail.path)?.copied_since <= Some(since.time);
            self.store.bytes_of(&trail.path).filter(|_| is_old_enough)
        };
        let last = trail.deleted_with.clone().or_else(copy);
        let mut bytes = last
            .filter(|_| !trail.has_gap)
            .ok_or_else(|| unknown(path))?;

        for edit in trail.edits.iter().rev() {
            let older = edit.inverse().apply(Some(&bytes));
            bytes = older.map_err(|_| unknown(path))?.into_bytes();
        }
        Ok(bytes)
    }
}

fn unknown(path: &VaultPath) -> Error {
    error!(
        NotFound,
        "what {path} held then is not on record, which has only text, and only since it was first copied; see history"
    )
}

impl Since {
    /// Whether `step` wrote its file before this point, and was only recorded after it.
    fn has_missed(&self, operation: &Operation, step: &Step) -> bool {
        let written = operation
            .observed
            .as_ref()
            .and_then(|it| it.times.get(step.path()));
        let is_earlier = |time: &Timestamp| self.time.duration_since(*time) > CLOCK_LAG;
        self.is_time && !step.is_move() && written.is_some_and(is_earlier)
    }
}

impl FileHistory {
    /// False if the step shows that no file was at the trail's start.
    fn take(&mut self, step: &Step) -> bool {
        let is_in_trash = self.in_trash.is_some();
        match step {
            Step::Move { from, .. } if is_in_trash && *from == self.path => {}
            Step::Move { from, to, .. } if path::is_within(&self.path, from) => {
                self.path = self.path.after_move(from, to);
            }
            Step::Move { to, .. } => return is_in_trash || !path::is_within(&self.path, to),
            _ if *step.path() != self.path => {}
            Step::Edit { edit, .. } if self.deleted_with.is_none() => self.edits.push(edit.clone()),
            Step::Trash { content, .. } if !is_in_trash => {
                self.deleted_with.get_or_insert_with(|| content.0.to_vec());
                self.in_trash = Some(content.version());
            }
            Step::Create { content, .. } => {
                self.in_trash
                    .take_if(|version| *version == content.version());
                return is_in_trash;
            }
            _ => {}
        }
        true
    }
}
