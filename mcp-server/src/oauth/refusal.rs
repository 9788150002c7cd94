//! Every reason for turning a client away, with OAuth's code for it and our advice.

/// Why a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OAuthError {
    // At any step.
    RepeatedParameter,
    ForeignResource,
    StoreFailed,

    // When registering.
    MalformedRegistration,
    UnusableRedirects,
    TooManyRegistrations,

    // When asking for consent.
    UnknownClient,
    UnknownRedirect,
    NotForACode,
    NoPkce,
    OtherVaults,

    // When asking for tokens.
    MissingParameter,
    UnknownGrantType,
    DeadGrant,
    MustRegisterAgain,
}

impl OAuthError {
    /// OAuth's `error`.
    pub fn code(self) -> &'static str {
        match self {
            Self::RepeatedParameter
            | Self::UnknownRedirect
            | Self::NoPkce
            | Self::OtherVaults
            | Self::MissingParameter => "invalid_request",
            Self::UnknownClient | Self::MustRegisterAgain => "invalid_client",
            Self::ForeignResource => "invalid_target",
            Self::StoreFailed => "server_error",
            Self::MalformedRegistration => "invalid_client_metadata",
            Self::UnusableRedirects => "invalid_redirect_uri",
            Self::TooManyRegistrations => "temporarily_unavailable",
            Self::NotForACode => "unsupported_response_type",
            Self::UnknownGrantType => "unsupported_grant_type",
            Self::DeadGrant => "invalid_grant",
        }
    }

    /// OAuth's `error_description`. It never repeats what the client sent.
    pub fn description(self) -> &'static str {
        match self {
            Self::RepeatedParameter => "A parameter is repeated; send each once.",
            Self::ForeignResource => "That resource is not this server's /mcp address.",
            Self::StoreFailed => "The grants cannot be read or saved; see the server's log.",
            Self::MalformedRegistration => "Send JSON with redirect_uris.",
            Self::UnusableRedirects => {
                "Give one to five short https or loopback addresses, without fragments."
            }
            Self::TooManyRegistrations => {
                "Too many clients have registered; try again in a minute."
            }
            Self::UnknownClient => {
                "This client is not registered. Remove the connector and add it again."
            }
            Self::UnknownRedirect => {
                "The client did not register this redirect address, so nothing is sent there."
            }
            Self::NotForACode => "The client must ask for a code.",
            Self::NoPkce => "The client must use PKCE with S256.",
            Self::OtherVaults => {
                "The server now has other vaults than that page named. Connect again from the client."
            }
            Self::MissingParameter => {
                "Send client_id and grant_type, with code and code_verifier or else refresh_token."
            }
            Self::UnknownGrantType => "Use authorization_code or refresh_token.",
            Self::DeadGrant => {
                "The code or token is wrong, used up or revoked; ask for consent again."
            }
            Self::MustRegisterAgain => "This client is not registered; register again.",
        }
    }
}

/// The cause names the owner's folders, so it goes to the log and not to the client.
impl From<anyhow::Error> for OAuthError {
    fn from(cause: anyhow::Error) -> OAuthError {
        tracing::error!("{cause:#}");
        OAuthError::StoreFailed
    }
}
