//! Bases.

mod errors;
mod filters;
mod following;
mod javascript;
mod limits;
mod recordings;
mod renaming;
mod summaries;
mod views;

use crate::world::Memory;

/// Three films, of which one has no rating, and a book.
fn films() -> Memory {
    Memory::new(&[
        ("a.md", "---\nkind: \"[[Film]]\"\nrating: 3\n---\n"),
        ("b.md", "---\nkind: \"[[film]]\"\nrating: 10\n---\n"),
        ("c.md", "---\nkind: \"[[Film]]\"\nrating: \n---\n"),
        ("d.md", "---\nkind: \"[[Book]]\"\nrating: 9\n---\n"),
        ("Film.md", ""),
    ])
}
