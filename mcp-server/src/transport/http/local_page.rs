//! The owner's page on a loopback port of its own, for `my-bridge review`.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use hyper::{HeaderMap, StatusCode, header};
use tokio::net::TcpListener;
use tokio::sync::Notify;
use tokio::time::timeout;

use super::listener::{self, Answer};
use super::owner_route;
use super::request::{Rejection, header_text};
use crate::framework::Server;
use crate::owner::{OwnerPage, SignIn};
use crate::secret;

/// The plugin starts this without a terminal, where nobody could interrupt it.
const IDLE_TIME: Duration = Duration::from_secs(3600);

const FOREIGN: Rejection = Rejection {
    status: StatusCode::FORBIDDEN,
    advice: "This page answers only at the address that `my-bridge review` printed.\n",
};

/// A page that has its port, and is not being served yet.
pub struct LocalPage {
    socket: TcpListener,
    router: Arc<LocalRouter>,
    address: String,
}

struct LocalRouter {
    /// With the port.
    host: String,
    page: Arc<OwnerPage>,
    used: Notify,
}

impl LocalPage {
    /// Takes a free port on 127.0.0.1.
    pub async fn bind(server: Arc<Server>, state_dir: PathBuf) -> Result<LocalPage> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .await
            .context("cannot listen on 127.0.0.1; use `my-bridge review --list`")?;
        let bound = socket.local_addr()?;

        let key = secret::random();
        let address = format!("http://{bound}/?key={key}");
        let sign_in = SignIn::with_key(key, bound.port());

        let router = Arc::new(LocalRouter {
            host: bound.to_string(),
            page: Arc::new(OwnerPage::new(server, state_dir, sign_in)),
            used: Notify::new(),
        });
        Ok(LocalPage {
            socket,
            router,
            address,
        })
    }

    /// The address that lets one browser in.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Serves until `stop`, or until no request has come for [`IDLE_TIME`].
    pub async fn serve(self, stop: impl Future<Output = ()>) {
        let end = async {
            tokio::select! {
                () = stop => {}
                () = unused_for(IDLE_TIME, &self.router.used) => {
                    tracing::info!("the page has gone unused for an hour, and is closed");
                }
            }
        };
        listener::run(self.socket, Arc::clone(&self.router), end).await;
    }
}

async fn unused_for(time: Duration, used: &Notify) {
    while timeout(time, used.notified()).await.is_ok() {}
}

impl LocalRouter {
    fn is_addressed_by(&self, headers: &HeaderMap) -> bool {
        let host = Some(self.host.as_str());
        let is_own = |origin: &str| origin.strip_prefix("http://") == host;

        header_text(headers, header::HOST) == host
            && header_text(headers, header::ORIGIN).is_none_or(is_own)
    }
}

impl Answer for LocalRouter {
    async fn answer(&self, request: Request) -> Response {
        if !self.is_addressed_by(request.headers()) {
            return FOREIGN.into_response();
        }

        self.used.notify_one();
        let answer = owner_route::answer(Arc::clone(&self.page), request);
        answer.await.into_response()
    }
}
