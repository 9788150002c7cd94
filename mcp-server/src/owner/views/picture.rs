//! A picture that an operation makes or trashes.

use axum::response::{IntoResponse, Response};
use hyper::{StatusCode, header};
use notes::path;

use crate::owner::visit::Visit;

/// SVG can hold scripts, and is shown as the text that it is.
pub fn media_type(file: &str) -> Option<&'static str> {
    Some(match path::extension(file).to_ascii_lowercase().as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "avif" => "image/avif",
        "bmp" => "image/bmp",
        _ => return None,
    })
}

pub fn view(visit: &Visit<'_>) -> Response {
    found(visit).unwrap_or_else(|| StatusCode::NOT_FOUND.into_response())
}

fn found(visit: &Visit<'_>) -> Option<Response> {
    let file = visit.params.get("path")?;
    let headers = [
        (header::CONTENT_TYPE, media_type(file)?),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, "sandbox"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    let changes = visit.operation().ok()?.changes;
    Some((headers, changes.content_of(file)?.to_vec()).into_response())
}
