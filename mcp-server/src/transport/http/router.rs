//! Routes each request, after checking its host, origin and credentials.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use hyper::header::{self, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::task::spawn_blocking;

use super::listener::Answer;
use super::oauth_routes::{self, OAuthRoutes};
use super::owner_route;
use super::request::{BodyLimit, FAILED, Rejection, header_text, read_body};
use super::site::Site;
use crate::caller::Caller;
use crate::handler::Handler;
use crate::oauth::Now;
use crate::owner::OwnerPage;

const MCP_BODY: BodyLimit = BodyLimit {
    bytes: crate::transport::MAX_REQUEST_BYTES,
    time: Duration::from_secs(60),
};
const FORM_BODY: BodyLimit = BodyLimit {
    bytes: 16 << 10,
    time: Duration::from_secs(10),
};

const NO_OWNER_PAGE: Rejection = Rejection {
    status: StatusCode::NOT_FOUND,
    advice: "The owner's page is off; set MY_BRIDGE_OWNER_SECRET to other than the bearer token.\n",
};
const NO_SUCH_PAGE: Rejection = Rejection {
    status: StatusCode::NOT_FOUND,
    advice: "There is no such page; MCP is at /mcp.\n",
};

/// Answers every request.
pub struct Router {
    site: Site,
    token: String,
    /// Only a server with a public address has one.
    oauth: Option<Arc<OAuthRoutes>>,
    /// Only a server whose owner has a secret of their own has one.
    owner: Option<Arc<OwnerPage>>,
    mcp: StreamableHttpService<Handler, NeverSessionManager>,
}

impl Answer for Router {
    async fn answer(&self, request: Request) -> Response {
        let mut response = self.route(request).await.into_response();
        // The address is left out, since a client may put anything in it.
        tracing::debug!("answered an HTTP request with {}", response.status());

        let no_store = HeaderValue::from_static("no-store");
        let headers = response.headers_mut();
        headers.insert(header::CACHE_CONTROL, no_store);
        response
    }
}

impl Router {
    pub fn new(
        handler: Handler,
        site: Site,
        token: String,
        oauth: Option<OAuthRoutes>,
        owner: Option<OwnerPage>,
    ) -> Router {
        // Without sessions there is nothing for a client to leave behind. rmcp's check of the host
        // is off because `Site` checks Host and Origin, for the other routes too.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts()
            .with_max_request_body_bytes(MCP_BODY.bytes);
        let mcp = StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config);

        Router {
            site,
            token,
            oauth: oauth.map(Arc::new),
            owner: owner.map(Arc::new),
            mcp,
        }
    }

    async fn route(&self, request: Request) -> Result<Response, Rejection> {
        let route = self.site.route(request.uri().path()).to_owned();
        if route == "/health" {
            return Ok("ok\n".into_response());
        }

        let is_welcome = |origin: &str| self.welcomes(origin, &route);
        self.site.check(request.headers(), is_welcome)?;

        if route == "/mcp" {
            self.answer_mcp(request).await
        } else if route == owner_route::PATH {
            let page = self.owner.clone().ok_or(NO_OWNER_PAGE)?;
            owner_route::answer(page, request).await
        } else {
            self.answer_oauth(route, request).await
        }
    }

    /// A client that the owner has let in may name its origin, but never on the owner's own pages.
    fn welcomes(&self, origin: &str, route: &str) -> bool {
        let Some(oauth) = &self.oauth else {
            return false;
        };

        let is_for_clients = route == "/mcp" || oauth_routes::is_for_clients(route);
        is_for_clients && oauth.authority.is_clients_origin(origin, Now::read())
    }

    async fn answer_mcp(&self, request: Request) -> Result<Response, Rejection> {
        let (mut parts, body) = request.into_parts();
        let Some(caller) = self.authenticate(&parts.headers).await else {
            return Ok(self.challenge(&parts.headers));
        };
        // The handler looks for the caller here.
        parts.extensions.insert(caller);

        let body = read_body(&parts.headers, body, MCP_BODY).await?;
        let request = Request::from_parts(parts, Body::from(body));
        Ok(self.mcp.handle(request).await.into_response())
    }

    async fn answer_oauth(&self, route: String, request: Request) -> Result<Response, Rejection> {
        let oauth = self.oauth.clone().ok_or(NO_SUCH_PAGE)?;
        let (parts, body) = request.into_parts();
        let body = read_body(&parts.headers, body, FORM_BODY).await?;

        // It may wait for the lock on the grants, and for the disk.
        let answer = spawn_blocking(move || oauth.answer(&route, &parts, &body));
        answer.await.or(Err(FAILED))
    }

    async fn authenticate(&self, headers: &HeaderMap) -> Option<Caller> {
        let token = presented_token(headers)?;
        if !protocol::is_secret(token, &self.token) {
            return self.holder_of(token.to_owned()).await;
        }

        let name = header_text(headers, header::USER_AGENT).unwrap_or("HTTP client");
        Some(Caller {
            name: name.to_owned(),
            may_write: true,
            is_granted: false,
            limits: vault::Limits::default(),
        })
    }

    async fn holder_of(&self, token: String) -> Option<Caller> {
        let oauth = self.oauth.clone()?;
        let holder = spawn_blocking(move || oauth.authority.holder_of(&token, Now::read()));
        holder.await.ok()?
    }

    /// The refusal that tells a client how to get a token.
    fn challenge(&self, headers: &HeaderMap) -> Response {
        const ADVICE: &str =
            "A valid bearer token is needed. On the server, `my-bridge token` prints it.\n";

        let mut parameters = Vec::new();
        if let Some(url) = self.site.public_url() {
            let metadata = format!("{url}/.well-known/oauth-protected-resource");
            parameters.push(format!(r#"resource_metadata="{metadata}""#));
        }
        if headers.contains_key(header::AUTHORIZATION) {
            parameters.push(r#"error="invalid_token""#.to_owned());
        }

        let challenge = format!("Bearer {}", parameters.join(", "));
        let headers = [(header::WWW_AUTHENTICATE, challenge.trim_end())];
        (StatusCode::UNAUTHORIZED, headers, ADVICE).into_response()
    }
}

fn presented_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = header_text(headers, header::AUTHORIZATION)?.split_once(' ')?;
    if !scheme.eq_ignore_ascii_case("bearer") {
        return None;
    }
    Some(token.trim())
}
