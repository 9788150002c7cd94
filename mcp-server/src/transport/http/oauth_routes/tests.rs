use hyper::{HeaderMap, Request, header};
use serde_json::Value;
use tempfile::TempDir;

use super::*;
use crate::transport::http::credentials::SecretSource;

const REGISTRATION: &str =
    r#"{"client_name": "<b>Phone</b>", "redirect_uris": ["https://client.example/back"]}"#;

struct Routes {
    oauth: OAuthRoutes,
    state: TempDir,
}

struct Answer {
    status: u16,
    headers: HeaderMap,
    text: String,
}

impl Answer {
    fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }
}

impl Routes {
    fn new() -> Routes {
        let state = TempDir::new().unwrap();
        let issuer = "https://home.example".to_owned();
        let oauth = OAuthRoutes {
            authority: Authority::new(
                issuer,
                vec!["notes".to_owned()],
                "right".to_owned(),
                state.path(),
            )
            .unwrap(),
            about: About {
                vaults: vec!["<i>Notes".to_owned(), "日記".to_owned()],
                state_dir: "state".into(),
                secret_source: SecretSource::GeneratedToken,
            },
        };
        Routes { oauth, state }
    }

    async fn send(&self, method: &str, uri: &str, body: &str) -> Answer {
        let request = Request::builder().method(method).uri(uri).body(());
        let (parts, ()) = request.unwrap().into_parts();

        let response = self.oauth.answer(parts.uri.path(), &parts, body.as_bytes());
        let (parts, body) = response.into_parts();
        let bytes = axum::body::to_bytes(body, usize::MAX).await.unwrap();
        Answer {
            status: parts.status.as_u16(),
            headers: parts.headers,
            text: String::from_utf8(bytes.into()).unwrap(),
        }
    }

    async fn post(&self, uri: &str, body: &str) -> Answer {
        self.send("POST", uri, body).await
    }

    async fn get(&self, uri: &str) -> Answer {
        self.send("GET", uri, "").await
    }

    /// Registers a client, and gives a sound request of its for consent.
    async fn request(&self) -> String {
        let client = self.post("/register", REGISTRATION).await.json();
        let id = client["client_id"].as_str().unwrap();
        let challenge = "c".repeat(43);
        let pkce = format!("code_challenge_method=S256&code_challenge={challenge}");
        format!("client_id={id}&response_type=code&{pkce}")
    }
}

#[tokio::test]
async fn the_page_shows_what_a_client_sent_as_text() {
    let routes = Routes::new();
    let request = routes.request().await;

    let uri = format!("/authorize?{request}&state=%22%3E%3Ci%3E");
    let page = routes.get(&uri).await;
    assert_eq!(page.status, 200);
    assert!(page.text.contains("&lt;i&gt;Notes, 日記"));
    assert!(page.text.contains("&lt;b&gt;Phone"));
    assert!(page.text.contains(r#"value="&quot;&gt;&lt;i&gt;""#));
}

#[tokio::test]
async fn no_page_may_be_framed_or_load_anything() {
    let routes = Routes::new();

    for request in [routes.request().await, String::new()] {
        let headers = routes.get(&format!("/authorize?{request}")).await.headers;
        assert_eq!(headers[header::X_FRAME_OPTIONS], "DENY");

        let policy = headers[header::CONTENT_SECURITY_POLICY].to_str().unwrap();
        assert!(policy.starts_with("default-src 'none'; style-src 'sha256-"));
        assert!(policy.contains("frame-ancestors 'none'"));
    }
}

#[tokio::test]
async fn only_a_posted_answer_is_sent_back() {
    let routes = Routes::new();
    let form = routes.request().await + "&secret=right";

    let shown = routes.get(&format!("/authorize?{form}")).await;
    assert_eq!(shown.status, 200);
    assert!(!shown.text.contains(r#""right""#));

    let posted = routes.post("/authorize", &form).await;
    let location = posted.headers[header::LOCATION].to_str().unwrap();
    assert_eq!(posted.status, 303);
    assert!(location.starts_with("https://client.example/back?code="));
}

#[tokio::test]
async fn a_bad_request_for_consent_is_not_bounced() {
    let routes = Routes::new();
    let form = routes.request().await.replace("S256", "plain") + "&secret=right";

    let page = routes.post("/authorize", &form).await;
    assert_eq!(page.status, 400);
    assert!(!page.headers.contains_key(header::LOCATION));
    assert!(page.text.contains("Nothing was granted"));
}

#[tokio::test]
async fn throttles_have_their_own_status() {
    let routes = Routes::new();
    let request = routes.request().await;

    for (number, status) in [403, 403, 403, 403, 403, 429].into_iter().enumerate() {
        let guess = format!("{request}&secret=wrong{number}");
        assert_eq!(routes.post("/authorize", &guess).await.status, status);
    }

    for _ in 1..20 {
        assert_eq!(routes.post("/register", REGISTRATION).await.status, 201);
    }
    assert_eq!(routes.post("/register", REGISTRATION).await.status, 429);
}

#[tokio::test]
async fn a_client_is_refused_in_oauths_form() {
    let routes = Routes::new();
    let refresh = "client_id=gone&grant_type=refresh_token&refresh_token=x";

    let forgotten = routes.post("/token", refresh).await;
    assert_eq!(forgotten.status, 401);
    assert_eq!(forgotten.json()["error"], "invalid_client");

    let malformed = routes.post("/register", "{}").await;
    assert_eq!(malformed.status, 400);
    assert_eq!(malformed.json()["error"], "invalid_client_metadata");

    std::fs::write(routes.state.path().join("oauth.json"), "{").unwrap();
    let failed = routes.post("/token", refresh).await;
    assert_eq!(failed.status, 500);
    assert!(!failed.text.contains("oauth.json"));
}

#[tokio::test]
async fn documents_are_found_whatever_path_follows_their_name() {
    let routes = Routes::new();

    let resource = routes.get("/.well-known/oauth-protected-resource/a/mcp");
    let resource = resource.await.json();
    assert_eq!(resource["resource"], "https://home.example/mcp");

    let server = routes.get("/.well-known/openid-configuration").await.json();
    assert_eq!(server["token_endpoint"], "https://home.example/token");

    assert_eq!(routes.get("/.well-known/other").await.status, 404);
    assert_eq!(routes.get("/token").await.status, 405);
}
