//! How queries follow a renamed tag.

use notes::path::VaultPath;
use notes::tags;
use query::bases::{self, Followed};
use query::dataview::{Mention, MentionKind};

use super::{Fate, Renamed, has_word};

/// Two tags, without `#`.
pub(in crate::changes) struct RenamedTag<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

impl Renamed for RenamedTag<'_> {
    fn old_name(&self) -> String {
        format!("#{}", self.from)
    }

    fn in_base(&self, _: &VaultPath, yaml: &str) -> Followed {
        bases::follow_tag(yaml, self.from, self.to)
    }

    fn in_dataview(&self, _: &VaultPath, mention: &Mention) -> Fate {
        let name = &mention.name;
        if !tags::matches(name, self.from) {
            return Fate::Stays;
        }

        let new_name = tags::renamed(name, self.from, self.to);
        match mention.kind {
            MentionKind::Tag => Fate::Becomes(new_name),
            MentionKind::Text if name.starts_with('#') => Fate::Becomes(format!("#{new_name}")),
            MentionKind::Text => Fate::InDoubt,
            _ => Fate::Stays,
        }
    }

    fn may_be_in(&self, code: &str) -> bool {
        has_word(code, &self.old_name()) || has_word(code, &format!("tag:{}", self.from))
    }
}
