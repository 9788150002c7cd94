//! The security headers of every page.

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::header::{self, HeaderName};
use sha2::{Digest, Sha256};

/// Where a page's forms may lead.
#[derive(Clone, Copy)]
pub enum Forms {
    StayHere,
    /// For an answer that redirects to a client. Browsers hold every further redirect to
    /// `form-action` too, and we cannot know those.
    MayLeave,
}

pub(super) fn headers(
    stylesheet: &str,
    script: Option<&str>,
    forms: Forms,
) -> [(HeaderName, String); 5] {
    let policy = content_policy(stylesheet, script, forms);
    [
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_FRAME_OPTIONS, "DENY".to_owned()),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".to_owned()),
        // No other site gets a referrer. With `no-referrer`, browsers would also send our own forms
        // with `Origin: null`, which cannot be told from another site's.
        (header::REFERRER_POLICY, "same-origin".to_owned()),
        (header::CACHE_CONTROL, "no-store".to_owned()),
    ]
}

fn content_policy(stylesheet: &str, script: Option<&str>, forms: Forms) -> String {
    let style = by_hash(stylesheet);
    let mut policy =
        format!("default-src 'none'; style-src {style}; base-uri 'none'; frame-ancestors 'none'");
    if let Some(script) = script {
        policy += &format!(
            "; script-src {}; connect-src 'self'; img-src 'self' data:",
            by_hash(script)
        );
    }

    match forms {
        Forms::StayHere => policy + "; form-action 'self'",
        Forms::MayLeave => policy,
    }
}

fn by_hash(source: &str) -> String {
    format!(
        "'sha256-{}'",
        BASE64_STANDARD.encode(Sha256::digest(source))
    )
}
