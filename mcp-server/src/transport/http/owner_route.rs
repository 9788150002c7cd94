//! Handing a request to the owner's page.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::response::Response;
use tokio::task::spawn_blocking;

use super::request::{BodyLimit, FAILED, Rejection, read_body};
use super::site::Site;
use crate::owner::{OwnerPage, SignIn};

/// Where the page is under `--http`.
pub const PATH: &str = "/owner";

/// Room for a tick on each listed file of each waiting change.
const FORM_BODY: BodyLimit = BodyLimit {
    bytes: 1 << 20,
    time: Duration::from_secs(10),
};

/// The way in under `--http`. A browser may see the page with the proxy's prefix or without.
pub fn sign_in(secret: &str, site: &Site, bound: SocketAddr) -> SignIn {
    let mut paths = vec![PATH.to_owned()];
    if let Some(url) = site.public_url().filter(|url| !url.prefix.is_empty()) {
        paths.push(format!("{}{PATH}", url.prefix));
    }
    SignIn::with_secret(secret.to_owned(), bound.port(), paths)
}

/// The caller has checked `Host` and `Origin`.
pub async fn answer(page: Arc<OwnerPage>, request: Request) -> Result<Response, Rejection> {
    let (parts, body) = request.into_parts();
    let body = read_body(&parts.headers, body, FORM_BODY).await?;

    let answer = spawn_blocking(move || page.answer(&parts, &body));
    answer.await.or(Err(FAILED))
}
