//! The limits of one grant, which add to the server's.

use serde::{Deserialize, Serialize};

/// Four lists of paths or globs. These fields are a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GrantLimits {
    pub within: Vec<String>,
    pub hidden: Vec<String>,
    pub protected: Vec<String>,
    pub reviewed: Vec<String>,
}

impl GrantLimits {
    /// Reads the fields of a form, which have one entry on each line.
    pub fn from_form<'a>(field: impl Fn(&str) -> Option<&'a str>) -> GrantLimits {
        let list = |name| {
            let lines = field(name).unwrap_or_default().lines().map(str::trim);
            lines
                .filter(|line| !line.is_empty())
                .map(str::to_owned)
                .collect()
        };
        GrantLimits {
            within: list("within"),
            hidden: list("hidden"),
            protected: list("protected"),
            reviewed: list("reviewed"),
        }
    }

    /// Each list with its name, which is that of its field in a form.
    pub fn lists(&self) -> [(&'static str, &[String]); 4] {
        [
            ("within", &self.within),
            ("hidden", &self.hidden),
            ("protected", &self.protected),
            ("reviewed", &self.reviewed),
        ]
    }

    pub fn is_empty(&self) -> bool {
        *self == GrantLimits::default()
    }

    /// Adds the limits of a new consent. The consent page is public and cannot show the old limits,
    /// so leaving its fields blank must not remove any.
    pub(super) fn add(&mut self, newer: &GrantLimits) {
        if !newer.within.is_empty() {
            self.within.clone_from(&newer.within);
        }
        for (own, more) in [
            (&mut self.hidden, &newer.hidden),
            (&mut self.protected, &newer.protected),
            (&mut self.reviewed, &newer.reviewed),
        ] {
            own.retain(|entry| !more.contains(entry));
            own.extend_from_slice(more);
        }
    }

    pub fn for_vault(&self) -> vault::Limits {
        vault::Limits {
            within: Vec::from_iter((!self.within.is_empty()).then(|| self.within.clone())),
            hide: self.hidden.clone(),
            protect: self.protected.clone(),
            review: self.reviewed.clone(),
            ..vault::Limits::default()
        }
    }
}
