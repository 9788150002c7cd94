//! Where a code may be sent.

use url::Url;

use crate::network::is_private_channel;

const MAX_REDIRECT_BYTES: usize = 400;

/// Whether a client may register this address.
pub fn is_safe(uri: &str) -> bool {
    let Ok(url) = Url::parse(uri) else {
        return false;
    };

    uri.len() <= MAX_REDIRECT_BYTES
        && is_private_channel(&url)
        && url.fragment().is_none()
        && url.username().is_empty()
        && url.password().is_none()
}

/// The address that a request names, if it is registered. A client that has just one may omit it.
pub fn choose<'a>(given: Option<&'a str>, registered: &'a [String]) -> Option<&'a str> {
    match (given, registered) {
        (Some(given), _) if registered.iter().any(|uri| is_same(given, uri)) => Some(given),
        (None, [only]) => Some(only),
        _ => None,
    }
}

/// Whether a request from the page at `uri` would carry this `Origin` header.
pub fn has_origin(uri: &str, origin: &str) -> bool {
    Url::parse(uri).is_ok_and(|url| url.origin().ascii_serialization() == origin)
}

/// Exactly the same, but for the port of a loopback address, which a desktop client picks anew each
/// time (RFC 8252).
fn is_same(given: &str, registered: &str) -> bool {
    // Only a loopback address can be registered with `http`.
    match (http_without_port(given), http_without_port(registered)) {
        (Some(given), Some(registered)) => given == registered,
        _ => given == registered,
    }
}

/// `None` for an address that parsing would normalise, since only the port may differ.
fn http_without_port(uri: &str) -> Option<Url> {
    let mut url = Url::parse(uri).ok()?;
    if url.scheme() != "http" || url.as_str() != uri {
        return None;
    }

    url.set_port(None).ok()?;
    Some(url)
}
