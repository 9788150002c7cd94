//! How a regular expression is read and run.

use super::Refusal;

/// JavaScript's flags, and two more that searches need.
#[derive(Clone, Copy, Default)]
pub struct Flags {
    /// `g`: a replacement changes every match.
    pub global: bool,
    /// `i`
    pub ignore_case: bool,
    /// `m`: `^` and `$` match at each line.
    pub multiline: bool,
    /// `s`: `.` matches a line break.
    pub dot_all: bool,
    /// `u`: `\p{L}` and `\u{1f600}` are escapes.
    pub unicode: bool,
    /// Also reads what users of grep write, and JavaScript refuses or takes for plain letters:
    /// `(?i)`, `(?P<name>…)`, `[[:alpha:]]`, `\x{3042}`, `\A`, `\z`, `\<` and `\>`.
    pub grep_syntax: bool,
    /// `\w`, `\d` and `\b` know every script, and not only ASCII.
    pub all_scripts: bool,
}

impl Flags {
    /// Reads the letters after a literal, as in `/a/gi`.
    pub fn parse(letters: &str) -> Result<Flags, Refusal> {
        let mut flags = Flags::default();
        for letter in letters.chars() {
            match letter {
                'g' => flags.global = true,
                'i' => flags.ignore_case = true,
                'm' => flags.multiline = true,
                's' => flags.dot_all = true,
                'u' => flags.unicode = true,
                // It only adds the offsets of groups to a match.
                'd' => {}
                'v' | 'y' => return Err(Refusal::Unsupported("the flags v and y")),
                _ => return Err(Refusal::Syntax("an unknown flag")),
            }
        }
        Ok(flags)
    }

    pub(super) fn letters(self) -> String {
        let all = [
            ('g', self.global),
            ('i', self.ignore_case),
            ('m', self.multiline),
            ('s', self.dot_all),
            ('u', self.unicode),
        ];
        let set = all.into_iter().filter(|&(_, is_set)| is_set);
        set.map(|(letter, _)| letter).collect()
    }
}
