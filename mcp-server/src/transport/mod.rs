//! The ways by which MCP messages reach the handler.

pub mod http;
pub mod stdio;

/// The largest request, on either transport.
const MAX_REQUEST_BYTES: usize = 16 << 20;
