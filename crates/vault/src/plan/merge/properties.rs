//! The check that a merge of lines has also merged the note's properties.
//!
//! YAML gives a line its meaning by the lines above it, so edits that do not touch can still clash.

use notes::Properties;
use notes::parse::Frontmatter;
use serde_json::Value;

/// Whether `merged` has each property as the side that changed it left it.
pub(super) fn are_merged(base: &str, changed: &str, current: &str, merged: &str) -> bool {
    let [base, changed, current, merged] = [base, changed, current, merged].map(properties_of);
    let (Some(changed), Some(current)) = (changed, current) else {
        // Broken YAML has no meaning to keep.
        return true;
    };
    let Some(merged) = merged else {
        return false;
    };
    let base = base.unwrap_or_default();

    let mut keys = changed.keys().chain(current.keys()).chain(merged.keys());
    keys.all(|key| {
        let [was, stored, now, result] =
            [&base, &changed, &current, &merged].map(|all| all.get(key));
        if stored == was || stored == now {
            result == now
        } else if now == was {
            result == stored
        } else {
            // Both have changed it, which is sound only for separate items.
            [stored, now, result].into_iter().all(has_items)
        }
    })
}

fn has_items(value: Option<&Value>) -> bool {
    matches!(value, Some(Value::Array(_) | Value::Object(_)))
}

fn properties_of(note: &str) -> Option<Properties> {
    let front = Frontmatter::parse(note);
    front.error.is_none().then(|| front.properties())
}

#[cfg(test)]
mod tests {
    use super::are_merged;

    #[test]
    fn each_property_is_as_the_side_that_changed_it_left_it() {
        let note = |a: u8, b: u8| format!("---\na: {a}\nb: {b}\n---\n");
        let is_sound = |changed: String, current: String, merged: String| {
            are_merged(&note(0, 0), &changed, &current, &merged)
        };

        assert!(is_sound(note(1, 0), note(0, 2), note(1, 2)));
        assert!(is_sound(note(1, 0), note(1, 2), note(1, 2)));
        assert!(!is_sound(note(1, 0), note(0, 2), note(0, 2)));
        assert!(!is_sound(note(1, 0), note(0, 2), note(1, 0)));
        assert!(!is_sound(note(1, 0), note(2, 0), note(2, 0)));
    }
}
