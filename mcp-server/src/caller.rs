//! Who a call is from. A transport finds that out, and the handler acts on it.

/// Who a request is from.
#[derive(Clone)]
pub struct Caller {
    /// What the history calls this client.
    pub name: String,
    /// False if the owner granted read-only access. The server's own limits hold either way.
    pub may_write: bool,
    /// Whether the owner consented to this name, so that the client cannot take another.
    pub is_granted: bool,
    /// The limits of its grant, which add to the server's.
    pub limits: vault::Limits,
}
