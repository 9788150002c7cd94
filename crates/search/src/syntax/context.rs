//! What the syntax around a term says about how to read it.

use crate::options::Case;
use crate::tree::Field;
use crate::whole::Unit;

#[derive(Clone, Copy)]
pub(super) struct Context {
    pub case: Case,
    /// What a word here is compared with.
    pub unit: Unit,
    /// Whether a bare word here may be taken for a typo.
    pub is_free: bool,
    /// The characters that end a bare word.
    pub stops: &'static str,
}

impl Context {
    pub fn outermost(case: Case) -> Context {
        Context {
            case,
            unit: Unit::Word,
            is_free: true,
            stops: "()",
        }
    }

    /// For what follows an operator or a minus.
    pub fn bound(self) -> Context {
        Context {
            is_free: false,
            ..self
        }
    }

    pub fn in_field(self, field: Field) -> Context {
        let unit = match field {
            Field::File => Unit::FileName,
            Field::Path => Unit::Path,
            Field::Tag => Unit::Tag,
            Field::Title | Field::Content | Field::Passage(_) => Unit::Word,
        };

        Context {
            unit,
            ..self.bound()
        }
    }

    pub fn in_key(self) -> Context {
        Context {
            unit: Unit::Key,
            stops: "():]",
            ..self.bound()
        }
    }

    pub fn in_value(self) -> Context {
        Context {
            unit: Unit::Value,
            stops: "()]",
            ..self.bound()
        }
    }

    pub fn ends_word(self, c: char) -> bool {
        c.is_whitespace() || self.stops.contains(c)
    }
}
