//! The query language of the Dataview plugin, with its oddities.
//!
//! A [`Query`] or an [`InlineQuery`] is parsed once and then run over a [`World`]. Nothing here
//! reads a file or the time of day, and JavaScript is never run.
//!
//! A row whose expression fails is dropped and counted. Going past the [`Budget`], or past a limit
//! on rows, memory, work or nesting, ends the whole query instead.

mod compare;
mod convert;
mod environment;
mod eval;
mod fault;
mod functions;
mod link;
mod note;
mod objects;
mod operators;
mod output;
mod patterns;
mod run;
mod scan;
mod settings;
mod syntax;
mod text;
mod time;
mod value;
mod world;

use notes::Result;

use self::environment::Environment;
pub use self::note::Facts;
pub use self::output::{Answer, QueryType};
pub use self::run::Dropped;
pub use self::settings::Settings;
use self::syntax::{Expr, Statement};
pub use self::syntax::{Mention, MentionKind};
pub use self::world::{NoteFile, World};
use crate::Budget;

/// A `TABLE`, `LIST`, `TASK` or `CALENDAR` query.
#[derive(Debug)]
pub struct Query {
    statement: Statement,
    mentions: Vec<Mention>,
}

impl Query {
    /// An `invalid` error gives the line, the column and what was expected there.
    pub fn parse(text: &str) -> Result<Query> {
        let (statement, mentions) = syntax::parse_query(text)?;

        Ok(Query {
            statement,
            mentions,
        })
    }

    /// What the query names, in the order of its text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// Runs the query as it would run in the note whose full path is `this`.
    pub fn run<'w>(
        &self,
        world: &'w dyn World,
        this: Option<&str>,
        budget: &Budget,
    ) -> Result<Answer<'w>> {
        let env = Environment::new(world, this, budget);
        let output = run::run(&self.statement, &env)?;

        Ok(Answer::new(env, output))
    }
}

/// The expression of an inline query, which [`notes::queries::Syntax`] finds.
#[derive(Debug)]
pub struct InlineQuery {
    expr: Expr,
    mentions: Vec<Mention>,
}

impl InlineQuery {
    /// Takes the expression without its `=`, and fails as [`Query::parse`] does.
    pub fn parse(text: &str) -> Result<InlineQuery> {
        let (expr, mentions) = syntax::parse_expression(text)?;

        Ok(InlineQuery { expr, mentions })
    }

    /// What the expression names, in the order of its text.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }

    /// The text that stands for the query in the note whose full path is `this`.
    pub fn run(&self, world: &dyn World, this: Option<&str>, budget: &Budget) -> Result<String> {
        let env = Environment::new(world, this, budget);
        let cx = env.context();
        let value = eval::evaluate(&self.expr, None, &cx)?;

        Ok(text::text_form(&value, &cx)?)
    }
}
