//! Editing one of the owner's lists as text, while sync may change it too.
//!
//! Added entries are saved at once, since the app may close at any moment. Deleted entries are
//! removed only when the edit is finished, or correcting a line would leave its folder unprotected
//! meanwhile.

/// One field of the settings tab.
#[derive(Clone, Default)]
pub struct ListEdit {
    /// The entries that the field showed before the edit began.
    shown: Vec<String>,
    /// The entries that are saved only because of this edit, such as half a name.
    added: Vec<String>,
}

impl ListEdit {
    /// Starts from the entries that the field shows.
    pub fn new(shown: &[String]) -> ListEdit {
        ListEdit {
            shown: shown.to_vec(),
            added: Vec::new(),
        }
    }

    /// The entries in a field's text.
    pub fn entries_in(text: &str) -> Vec<String> {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines.map(str::to_owned).collect()
    }

    /// The entries to save in place of `saved`, now that the field holds `typed`.
    pub fn typed(&mut self, typed: &[String], saved: &[String]) -> Vec<String> {
        let kept = without(saved, &self.added);
        self.added = without(typed, &kept);
        [typed, &without(&kept, typed)].concat()
    }

    /// As [`Self::typed`], when the owner has left the field.
    pub fn finished(&mut self, typed: &[String], saved: &[String]) -> Vec<String> {
        without(&self.typed(typed, saved), &without(&self.shown, typed))
    }
}

fn without(entries: &[String], others: &[String]) -> Vec<String> {
    let rest = entries.iter().filter(|entry| !others.contains(entry));
    rest.cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> Vec<String> {
        ListEdit::entries_in(&text.replace(' ', "\n"))
    }

    #[test]
    fn a_line_that_is_being_corrected_stays_until_the_edit_is_finished() {
        let mut saved = list("Diary Pay");
        let mut edit = ListEdit::new(&saved);

        for (typed, expected) in [
            ("Diar Pay", "Diar Pay Diary"),
            ("Pay", "Pay Diary"),
            ("Journal Pay", "Journal Pay Diary"),
        ] {
            saved = edit.typed(&list(typed), &saved);
            assert_eq!(saved, list(expected));
        }
        assert_eq!(
            edit.finished(&list("Journal Pay"), &saved),
            list("Journal Pay")
        );
    }

    #[test]
    fn an_entry_that_came_by_sync_stays_even_if_the_typing_passes_through_it() {
        let mut edit = ListEdit::new(&list("Diary"));

        let saved = edit.typed(&list("Health"), &list("Diary Health"));
        let saved = edit.finished(&list("Healthy"), &saved);

        assert_eq!(saved, list("Healthy Health"));
    }
}
