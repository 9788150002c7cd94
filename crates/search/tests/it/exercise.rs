//! Searches any text, and for any text. The property tests and the fuzz targets
//! share this.

use search::{Options, Scope, Search};

use super::world::Memory;

const NOTE: &str = "---\ntags: [a]\nn: 2\nl: [1, x]\n---\n# 題\n- [ ] ＡＢ tea #b/c\n\n[[B]]\n";

pub fn searched_note(text: &str) {
    let memory = Memory::new(&[("A.md", text), ("C.canvas", text), ("D.base", text)]);
    memory.search(Search::loose("a 同期", Scope::All));
}

pub fn query(text: &str) {
    let memory = Memory::new(&[("A.md", NOTE), ("B.md", text)]);

    memory.search(Search::loose(text, Scope::All));
    memory.correct(text);
    _ = memory.picked(text);
    if let Ok(search) = Search::new(text, Options::default()) {
        _ = memory.try_search(search);
    }
}
