//! Streamable HTTP. No request reaches a tool without a token, not even from this machine, because
//! a reverse proxy makes the whole internet look like loopback.
//!
//! A request passes the `listener`, then the `router`, which checks it against the `site` and hands
//! it to rmcp, the `oauth_routes` or the `owner_route`. `my-bridge review` has the `local_page` in
//! place of the router.

mod consent_page;
mod credentials;
mod instructions;
mod listener;
mod local_page;
mod oauth_routes;
mod owner_route;
mod request;
mod router;
mod site;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use vault::Vault;

use crate::handler::Handler;
use crate::oauth::Authority;
use crate::owner::OwnerPage;
use consent_page::About;
use credentials::{Credentials, SecretSource};
use oauth_routes::OAuthRoutes;
use router::Router;

pub use credentials::bearer_token;
pub use local_page::LocalPage;
pub use site::Site;

/// Serves until `stop`, then lets the requests in progress finish.
pub async fn serve(
    handler: Handler,
    site: Site,
    vault_names: Vec<String>,
    state_dir: &Path,
    stop: impl Future<Output = ()>,
) -> Result<()> {
    let credentials = Credentials::load(state_dir)?;
    if site.is_exposed() {
        credentials.check_strength()?;
    }

    let oauth = match site.public_url() {
        Some(url) => Some(OAuthRoutes {
            authority: Authority::new(
                url.to_string(),
                vault_ids(&handler),
                credentials.owner_secret.clone(),
                state_dir,
            )?,
            about: About {
                vaults: vault_names,
                secret_source: SecretSource::read(),
                state_dir: std::path::absolute(state_dir)?,
            },
        }),
        None => None,
    };

    let address = site.listen();
    let socket = TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; give --http another address"))?;
    let bound = socket.local_addr()?;

    // Not log lines: the owner needs these at any level.
    eprintln!("{}", instructions::text(&site, bound));
    let owner = match credentials.secret_for_page() {
        Some(secret) => {
            eprintln!("{}", instructions::owner_page(&site, bound));
            let sign_in = owner_route::sign_in(secret, &site, bound);
            let page = OwnerPage::new(handler.server(), state_dir.to_owned(), sign_in);
            Some(page.granting_for(oauth.as_ref().map(|it| it.authority.resource().to_owned())))
        }
        None => None,
    };

    let router = Arc::new(Router::new(handler, site, credentials.token, oauth, owner));
    listener::run(socket, router, stop).await;
    Ok(())
}

fn vault_ids(handler: &Handler) -> Vec<String> {
    let id_of = |vault: &Vault| {
        // This saves a new vault's fingerprint, so that no other vault is given its id.
        if let Err(cause) = vault.check_present() {
            tracing::warn!("{}", cause.message);
        }
        vault.id()
    };
    handler.server().vaults.iter().map(id_of).collect()
}
