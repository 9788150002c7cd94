//! An OAuth 2.1 server for one owner. All clients are public and use PKCE. No address that a caller
//! gives is ever fetched.
//!
//! A client reads the `metadata`, and then takes three steps: it can `register`, ask the owner to
//! `authorize` it, and trade the code that it gets for a `token`. These are plain functions of the
//! request and the time. Routes, statuses and pages are the transport's business.

mod authority;
mod authorize;
mod code;
mod fields;
mod gate;
mod grant;
mod limits;
mod metadata;
mod now;
mod redirect;
mod refusal;
mod register;
mod scope;
mod store;
#[cfg(test)]
mod tests;
mod throttle;
mod token;

pub use authority::Authority;
pub use authorize::{Consent, Decision, EarlierGrant};
pub use fields::Fields;
pub use gate::{NotOwner, SecretCheck};
pub use grant::Grant;
pub use limits::GrantLimits;
pub use now::Now;
pub use refusal::OAuthError;
pub use scope::GrantScope;
pub use store::GrantStore;
