//! The files that a vault-wide question covers.

use notes::Result;
use rayon::prelude::*;
use vault::{Entry, Excluded, Folder, Reader};

/// A folder, without what Obsidian's "Excluded files" setting leaves out.
pub(crate) struct Included<'a> {
    folder: &'a Folder,
    excluded: Excluded,
    is_everything: bool,
}

impl<'a> Included<'a> {
    pub fn new(reader: &Reader<'_>, folder: &'a Folder) -> Result<Included<'a>> {
        let excluded = reader.config().excluded()?;

        Ok(Included {
            is_everything: folder.is_whole_vault() && excluded.is_empty(),
            folder,
            excluded,
        })
    }

    /// Without a folder or an exclusion this never touches the entry, which saves a cache miss.
    #[inline]
    pub fn covers(&self, entry: &Entry) -> bool {
        self.is_everything || (self.folder.holds(&entry.path) && !self.excluded.covers(&entry.path))
    }
}

/// The files below `folder` that are not excluded, in order of path.
pub(crate) fn included<'a>(
    reader: &'a Reader<'_>,
    folder: &Folder,
) -> Result<impl ParallelIterator<Item = &'a Entry>> {
    let included = Included::new(reader, folder)?;
    Ok(reader
        .snapshot()
        .par_files()
        .filter(move |entry| included.covers(entry)))
}
