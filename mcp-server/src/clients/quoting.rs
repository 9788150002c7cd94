//! Commands for the owner to paste or a client to run, in which every word stays text.

use shell_escape::unix::escape;

/// PowerShell takes curly quotes for straight ones.
const POWERSHELL_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// A command for PowerShell on Windows, and for a POSIX shell elsewhere.
pub fn command_line(words: &[&str]) -> String {
    if cfg!(windows) {
        powershell(words)
    } else {
        posix(words)
    }
}

pub(super) fn posix(words: &[&str]) -> String {
    let words: Vec<_> = words.iter().map(|&word| escape(word.into())).collect();
    words.join(" ")
}

pub(super) fn powershell(words: &[&str]) -> String {
    let words: Vec<_> = words.iter().map(|word| powershell_word(word)).collect();
    let line = words.join(" ");

    // A quoted program is only a string until `&` calls it.
    if line.starts_with('\'') {
        format!("& {line}")
    } else {
        line
    }
}

fn powershell_word(word: &str) -> String {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    // A bare `--` would be eaten when the command is a script, as those from npm are.
    if word != "--" && word.chars().all(is_plain) {
        return word.to_owned();
    }

    let mut escaped = String::new();
    for character in word.chars() {
        if POWERSHELL_QUOTES.contains(&character) {
            escaped.push(character);
        }
        escaped.push(character);
    }
    format!("'{escaped}'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_words_stay_text() {
        assert_eq!(
            powershell(&[r"C:\My Tools\a.exe", "--", "doctor", r"D:\Bob’s $x"]),
            r"& 'C:\My Tools\a.exe' '--' doctor 'D:\Bob’’s $x'"
        );
    }
}
