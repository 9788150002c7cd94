//! What is left of a note once the lines that it was made with are taken out.

use notes::text::{bom_len, without_bom};

const FENCE: &str = "---";

/// The lines that `current` has besides those of `made`. `None` if a line of `made` was changed or
/// removed, or if what was added cannot stand without them.
pub(super) fn added_since(made: &str, current: &str) -> Option<String> {
    let lines: Vec<&str> = without_bom(current).split_inclusive('\n').collect();
    let mut own = without_bom(made).lines().peekable();
    let mut is_added: Vec<bool> = lines
        .iter()
        .map(|line| {
            own.next_if_eq(&line.trim_end_matches(['\r', '\n']))
                .is_none()
        })
        .collect();
    if own.any(|line| !line.trim().is_empty()) {
        return None;
    }

    if let Some(end) = properties_end(&lines)
        && is_added[1..end].contains(&true)
    {
        // An item that was added to a list needs its key.
        let continues = |at: usize| lines[at].starts_with([' ', '\t', '-']);
        if (1..end).any(|at| is_added[at] && continues(at) && !is_added[at - 1]) {
            return None;
        }
        is_added[0] = true;
        is_added[end] = true;
    }

    let added = lines.iter().zip(is_added).filter(|(_, is_added)| *is_added);
    let bom = &current[..bom_len(current)];
    Some(
        [bom]
            .into_iter()
            .chain(added.map(|(line, _)| *line))
            .collect(),
    )
}

/// The place of the line that closes the properties.
fn properties_end(lines: &[&str]) -> Option<usize> {
    let (first, rest) = lines.split_first()?;
    let end = rest.iter().position(|line| line.trim_end() == FENCE)?;
    (first.trim_end() == FENCE).then_some(end + 1)
}

#[cfg(test)]
mod tests {
    use super::added_since;

    #[test]
    fn only_what_was_added_stays() {
        let with_tags = "---\ntags:\n  - a\n---\nx\n";
        for (made, current, left) in [
            ("# T\n\nx\n", "# T\n\nmine\nx\n", Some("mine\n")),
            ("x", "\u{feff}x\r\nmine\r\n", Some("\u{feff}mine\r\n")),
            ("x\n", "x\nx\n", Some("x\n")),
            ("x\n", "x and mine\n", None),
            (
                with_tags,
                "---\ntags:\n  - a\nk: v\n---\nx\n",
                Some("---\nk: v\n---\n"),
            ),
            (with_tags, "---\ntags:\n  - a\n  - b\n---\nx\n", None),
        ] {
            assert_eq!(added_since(made, current).as_deref(), left, "{current:?}");
        }
    }
}
