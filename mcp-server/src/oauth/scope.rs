//! How much access is asked for or given.

/// What a client may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GrantScope {
    Read,
    ReadWrite,
}

impl GrantScope {
    /// What a request's `scope` asks for. One that names neither of ours leaves the choice to the
    /// owner.
    pub(super) fn asked_by(scope: Option<&str>) -> GrantScope {
        let scope = scope.unwrap_or_default();
        let names_write = scope.split(' ').any(|word| word == "write");

        if scope.contains("read") && !names_write {
            GrantScope::Read
        } else {
            GrantScope::ReadWrite
        }
    }
}
