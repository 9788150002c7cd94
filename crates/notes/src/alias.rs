//! Whether a note has an alias, which is asked of every note when a name reaches no file.

use crate::parse::Frontmatter;
use crate::path;
use crate::text::cr_as_lf;

/// An alias to look for, in any letter case.
pub struct Alias {
    key: String,
    /// The longest run of letters in `key`. YAML can fold spaces and respell numbers, but it changes
    /// letters only by an escape.
    longest_word: String,
}

impl Alias {
    /// Prepares `name`, once for all notes.
    pub fn new(name: &str) -> Alias {
        let key = path::key(name);
        let words = key.split(|c: char| !c.is_alphabetic());
        // One letter could be the `e` of a number.
        let longest = words
            .filter(|word| word.len() > 1)
            .max_by_key(|word| word.len());

        Alias {
            longest_word: longest.unwrap_or_default().to_owned(),
            key,
        }
    }

    /// Whether it is one of `aliases`.
    pub fn is_among(&self, aliases: &[impl AsRef<str>]) -> bool {
        let mut aliases = aliases.iter();
        aliases.any(|known| path::key(known.as_ref()) == self.key)
    }

    /// Whether the note `text` has it. Most notes are ruled out without parsing their YAML.
    pub fn is_in(&self, text: &str) -> bool {
        let text = &*cr_as_lf(text);
        let Some(span) = Frontmatter::locate(text).yaml else {
            return false;
        };

        let yaml = &text[span];
        let may_have_it = yaml.contains('\\') || path::key(yaml).contains(&self.longest_word);
        may_have_it && self.is_among(&Frontmatter::parse(text).aliases())
    }
}

#[cfg(test)]
mod tests {
    use super::Alias;

    #[test]
    fn an_alias_is_found_however_yaml_spells_it() {
        for (name, yaml) in [
            ("green TEA", "aliases: [Green tea]"),
            ("green tea", "Aliases:\n  - >-\n    green\n    tea"),
            ("it's tea", "aliases: 'it''s tea'"),
            ("緑茶", r#"aliases: "\u7dd1\u8336""#),
            ("がぎ", "aliases: か\u{3099}き\u{3099}"),
            ("16", "aliases: 0x10"),
        ] {
            for ending in ["\n", "\r\n", "\r"] {
                let note = format!("\u{feff}---\n{yaml}\n---\n").replace('\n', ending);
                assert!(Alias::new(name).is_in(&note), "{note:?}");
            }
        }
    }

    #[test]
    fn the_same_words_elsewhere_are_no_alias() {
        for note in ["aliases: tea", "---\ntitle: tea\naliases: teas\n---\ntea"] {
            assert!(!Alias::new("tea").is_in(note), "{note:?}");
        }
    }
}
