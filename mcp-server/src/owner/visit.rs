//! One request from the owner, and the links and forms that lead to the next.

use std::path::Path;
use std::time::Duration;

use maud::{Markup, html};
use notes::Result;
use query::Budget;
use url::form_urlencoded::Serializer;
use vault::{Author, History, OpId, OperationDetails, Reader, Vault};

use super::params::Params;
use super::session::Session;
use crate::framework::Toolset;
use crate::oauth::GrantStore;
use crate::page::Language;

/// Mostly the wait for another writer's lock.
const REQUEST_TIME: Duration = Duration::from_secs(120);

/// The process that serves the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    Review,
    HttpServer,
}

/// What a query's `view` can name.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Waiting,
    /// The same list, for the script. It leaves the notices for the owner to see.
    News,
    History,
    Operation,
    /// A picture that an operation makes or trashes.
    Picture,
    Undo,
    Limits,
    Access,
}

impl View {
    const ALL: [View; 8] = [
        View::Waiting,
        View::News,
        View::History,
        View::Operation,
        View::Picture,
        View::Undo,
        View::Limits,
        View::Access,
    ];

    pub fn name(self) -> &'static str {
        match self {
            View::Waiting => "waiting",
            View::News => "news",
            View::History => "history",
            View::Operation => "operation",
            View::Picture => "picture",
            View::Undo => "undo",
            View::Limits => "limits",
            View::Access => "access",
        }
    }
}

/// All that a view or an action has to go on.
pub struct Visit<'a> {
    pub vaults: &'a [Vault],
    pub vault: &'a Vault,
    pub tools: &'a Toolset,
    /// The address for which this server honours grants.
    pub resource: Option<&'a str>,
    pub grants: &'a GrantStore,
    pub state_dir: &'a Path,
    pub host: Host,
    pub session: &'a Session,
    pub params: &'a Params,
    pub language: Language,
}

impl Visit<'_> {
    /// The view that was asked for.
    pub fn view(&self) -> View {
        let name = self.params.get("view");
        let named = View::ALL.into_iter().find(|view| Some(view.name()) == name);
        named.unwrap_or(View::Waiting)
    }

    /// The id of the operation that was asked for.
    pub fn op(&self) -> Result<OpId> {
        Ok(OpId::parse(self.params.get("op").unwrap_or_default())?)
    }

    /// The operation that was asked for, with its changes.
    ///
    /// A waiting change is found even if its files have been hidden since, so that it can be rejected.
    pub fn operation(&self) -> Result<OperationDetails> {
        let op = self.op()?;
        let waiting_as = |op: &OpId| {
            let mut waiting = self.vault.waiting().into_iter();
            waiting.find(|waiting| waiting.entry.operation.id() == op)
        };
        if let Some(found) = waiting_as(&op) {
            return Ok(found);
        }

        let reader = self.vault.reader(&self.budget())?;
        let found = self.history(&reader).in_detail(&op)?;
        // The id may have led to a successor, which waits.
        Ok(waiting_as(found.entry.operation.id()).unwrap_or(found))
    }

    pub fn history<'r>(&'r self, reader: &'r Reader<'r>) -> History<'r> {
        self.vault.history(reader).asked_by(&Author::owner())
    }

    pub fn budget(&self) -> Budget {
        Budget::unlimited().within(REQUEST_TIME)
    }

    /// See [`Language::pick`].
    pub fn pick<T>(&self, english: T, japanese: T) -> T {
        self.language.pick(english, japanese)
    }

    /// A count with its English noun, whose plural adds an s, or with its Japanese counter.
    pub fn count(&self, count: usize, noun: &str, counter: &str) -> String {
        let ending = if count == 1 { "" } else { "s" };
        self.pick(
            format!("{count} {noun}{ending}"),
            format!("{count}{counter}"),
        )
    }

    /// The address of a view of this vault.
    pub fn link(&self, view: View, fields: &[(&str, &str)]) -> String {
        self.link_into(self.vault, view, fields)
    }

    pub fn link_into(&self, vault: &Vault, view: View, fields: &[(&str, &str)]) -> String {
        let mut query = Serializer::new(String::new());
        query.append_pair("view", view.name()).extend_pairs(fields);
        if self.vaults.len() > 1 {
            query.append_pair("vault", &vault.name());
        }
        format!("?{}", query.finish())
    }

    /// What every form that acts must hold, and its own `fields`.
    pub fn hidden_fields(&self, fields: &[(&str, &str)]) -> Markup {
        html! {
            input type="hidden" name="token" value=(self.session.form_token);
            input type="hidden" name="vault" value=(self.vault.name());
            @for (name, value) in fields {
                input type="hidden" name=(name) value=(value);
            }
        }
    }
}
