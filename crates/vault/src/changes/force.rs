//! The `force` argument, which lets links and tags stay outdated in notes that are off limits.

/// Whether a change goes ahead though it leaves links or tags behind.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Force {
    /// It is refused.
    #[default]
    Off,
    /// It goes ahead.
    On,
}

impl From<bool> for Force {
    fn from(is_on: bool) -> Force {
        if is_on { Force::On } else { Force::Off }
    }
}
