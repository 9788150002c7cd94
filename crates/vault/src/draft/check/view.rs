//! The vault before or after a plan, for resolving links.

use std::collections::HashMap;
use std::sync::Arc;

use notes::links::{self, Parsed, Resolver};
use notes::parse::Note;
use notes::path::{Kind, VaultPath};
use parking_lot::Mutex;

use crate::reading::Overlay;

type ReadText<'a> = dyn Fn(&VaultPath) -> Option<String> + Sync + 'a;

pub(super) struct LinkView<'a> {
    pub files: Resolver,
    read: Box<ReadText<'a>>,
    /// The notes that links lead into, each parsed once.
    notes: Mutex<HashMap<String, Arc<ParsedNote>>>,
}

pub(super) struct ParsedNote {
    text: String,
    note: Note,
}

impl ParsedNote {
    pub fn parsed(&self) -> Parsed<'_> {
        Parsed {
            text: &self.text,
            note: &self.note,
        }
    }
}

impl<'a> LinkView<'a> {
    pub fn before(overlay: &'a Overlay<'_>) -> LinkView<'a> {
        LinkView::new(overlay.resolver_before(), |path| overlay.text_before(path))
    }

    /// `files` are those that the plan leaves, or the visible ones among them.
    pub fn after(overlay: &'a Overlay<'_>, files: Resolver) -> LinkView<'a> {
        LinkView::new(files, |path| overlay.text(path))
    }

    fn new(
        files: Resolver,
        read: impl Fn(&VaultPath) -> Option<String> + Sync + 'a,
    ) -> LinkView<'a> {
        LinkView {
            files,
            read: Box::new(read),
            notes: Mutex::default(),
        }
    }

    /// The file that a link in `source` reaches, if that also has the link's heading or block.
    pub fn reach<'s>(
        &'s self,
        path: &str,
        subpath: Option<&str>,
        source: &'s str,
    ) -> Option<&'s str> {
        let file = self.files.resolve(path, source)?;
        let Some(subpath) = subpath.filter(|_| Kind::of(file) == Kind::Note) else {
            return Some(file);
        };

        let ParsedNote { text, note } = &*self.note(file);
        links::missing_part(text, note, subpath)
            .is_none()
            .then_some(file)
    }

    /// One that cannot be read counts as empty.
    pub fn note(&self, path: &str) -> Arc<ParsedNote> {
        if let Some(parsed) = self.notes.lock().get(path) {
            return Arc::clone(parsed);
        }

        let text = VaultPath::from_listing(path)
            .ok()
            .and_then(|path| (self.read)(&path));
        let text = text.unwrap_or_default();
        let parsed = Arc::new(ParsedNote {
            note: Note::parse(&text),
            text,
        });
        Arc::clone(self.notes.lock().entry(path.to_owned()).or_insert(parsed))
    }
}
