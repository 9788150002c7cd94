//! The kinds of tool.

mod run;
mod waiting;

use answers::folders;
use notes::Result;
use notes::text::head;
use rmcp::model::ToolAnnotations;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use vault::{Draft, Outcome, Writer};

use super::arguments::Arguments;
use super::call::{Call, OperationContext};
use super::page::Page;
use super::reply::Reply;
use super::schema::Schema;

/// A tool's arguments. Their doc comments are the descriptions that agents read.
pub trait Args: DeserializeOwned + JsonSchema + 'static {}
impl<A: DeserializeOwned + JsonSchema + 'static> Args for A {}

type Read = Box<dyn Fn(&Call<'_>, Arguments) -> Result<Reply> + Send + Sync>;
type PlanStep = Box<dyn Fn(&mut Draft<'_>, Arguments) -> Result<()> + Send + Sync>;
type PlanWhole =
    Box<dyn Fn(&mut Draft<'_>, &OperationContext<'_>, Arguments) -> Result<()> + Send + Sync>;
type Act<T> = Box<dyn Fn(&Writer<'_>, Arguments) -> Result<T> + Send + Sync>;

enum Body {
    Read(Read),
    Plan(Planner),
    /// Acts inside Obsidian, without a plan.
    Act(Act<Outcome>),
}

enum Planner {
    /// Only adds steps to a plan, so it can be part of a transaction.
    Step(PlanStep),
    /// Makes an operation of its own.
    Whole(PlanWhole),
}

/// One MCP tool.
pub struct Tool {
    name: &'static str,
    schema: Schema,
    body: Body,
    /// Tried before the plan, with the `Writer`. If it returns `None`, the plan is made as usual.
    without_plan: Option<Act<Option<Outcome>>>,
    only_adds: bool,
    is_always_loaded: bool,
    covers_all_vaults: bool,
    reads_one_note: bool,
}

// How a tool's file declares it.
impl Tool {
    /// A reader.
    pub fn read<A: Args>(run: fn(&Call<'_>, A) -> Result<Reply>) -> Tool {
        Tool::new::<A>(Body::Read(Box::new(move |call, given| {
            run(call, given.parse()?)
        })))
    }

    /// A reading tool that takes `limit` and `offset`.
    pub fn list<A: Args>(
        default_limit: usize,
        run: fn(&Call<'_>, A, Page) -> Result<Reply>,
    ) -> Tool {
        let paged = move |call: &Call<'_>, mut given: Arguments| {
            let limit = given
                .take("limit")?
                .filter(|&limit| limit > 0)
                .unwrap_or(default_limit);
            let offset = given.take("offset")?.unwrap_or(0);
            let folder = given.text("folder");

            let page = Page {
                offset,
                limit,
                room: call.room,
            };
            let reply = run(call, given.parse()?, page)?;
            Ok(with_remark_on_folder(reply, call, folder.as_deref()))
        };

        Tool::new::<A>(Body::Read(Box::new(paged)))
            .taking("limit", json!({ "type": "integer" }))
            .taking("offset", json!({ "type": "integer" }))
    }

    /// A writing tool that names one file, and so takes `if_version`.
    pub fn edit<A: Args>(plan: fn(&mut Draft<'_>, A) -> Result<()>) -> Tool {
        Tool::edit_many(plan).taking(
            "if_version",
            json!({ "type": "string", "description": "From read_note" }),
        )
    }

    /// A writing tool that names no single file.
    pub fn edit_many<A: Args>(plan: fn(&mut Draft<'_>, A) -> Result<()>) -> Tool {
        let step = move |draft: &mut Draft<'_>, mut given: Arguments| {
            draft.expect_version(given.take("if_version")?);
            plan(draft, given.parse()?)
        };
        Tool::planning::<A>(Planner::Step(Box::new(step)))
    }

    /// A writing tool that makes a whole operation, and so cannot be part of a transaction.
    pub fn operation<A: Args>(
        plan: fn(&mut Draft<'_>, &OperationContext<'_>, A) -> Result<()>,
    ) -> Tool {
        Tool::planning::<A>(Planner::Whole(Box::new(move |draft, operation, given| {
            plan(draft, operation, given.parse()?)
        })))
    }

    /// A writing tool that acts inside Obsidian, without a plan or a dry run.
    pub fn act<A: Args>(run: fn(&Writer<'_>, A) -> Result<Outcome>) -> Tool {
        Tool::new::<A>(Body::Act(Box::new(move |writer, given| {
            run(writer, given.parse()?)
        })))
    }

    /// Lets `attempt` do the job in place of the plan, except in a dry run or a transaction.
    pub fn unless_done_by<A: Args>(
        self,
        attempt: fn(&Writer<'_>, A) -> Result<Option<Outcome>>,
    ) -> Tool {
        Tool {
            without_plan: Some(Box::new(move |writer, given| {
                attempt(writer, given.parse()?)
            })),
            ..self
        }
    }

    /// Tells clients that the tool never removes anything.
    pub fn only_adds(self) -> Tool {
        Tool {
            only_adds: true,
            ..self
        }
    }

    /// Makes Claude Code load the tool at once. It defers other MCP tools, and would then prefer
    /// its own.
    pub fn always_loaded(self) -> Tool {
        Tool {
            is_always_loaded: true,
            ..self
        }
    }

    /// With several vaults, the tool works without `vault` too.
    pub fn covers_all_vaults(self) -> Tool {
        Tool {
            covers_all_vaults: true,
            ..self
        }
    }

    /// The tool reads the note at `path`, so its reply mentions any waiting change of the caller to
    /// that note.
    pub fn reads_one_note(self) -> Tool {
        Tool {
            reads_one_note: true,
            ..self
        }
    }

    /// Gives the tool the name of its file.
    pub fn named(self, name: &'static str) -> Tool {
        Tool { name, ..self }
    }

    fn new<A: Args>(body: Body) -> Tool {
        Tool {
            name: "",
            schema: Schema::of::<A>(),
            body,
            without_plan: None,
            only_adds: false,
            is_always_loaded: false,
            covers_all_vaults: false,
            reads_one_note: false,
        }
    }

    fn planning<A: Args>(planner: Planner) -> Tool {
        Tool::new::<A>(Body::Plan(planner)).taking("dry_run", json!({ "type": "boolean" }))
    }

    fn taking(mut self, name: &str, schema: Value) -> Tool {
        self.schema.add(name, schema);
        self
    }
}

// How clients see it.
impl Tool {
    pub(crate) fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn writes(&self) -> bool {
        !matches!(self.body, Body::Read(_))
    }

    pub(super) fn needs_one_vault(&self) -> bool {
        !self.covers_all_vaults
    }

    pub(crate) fn definition(&self, vaults: &[String]) -> rmcp::model::Tool {
        let mut schema = self.schema.clone();
        if vaults.len() > 1 {
            schema.add("vault", json!({ "type": "string", "enum": vaults }));
            if self.needs_one_vault() {
                schema.required.push("vault".to_owned());
            }
        }

        let mut hints = ToolAnnotations::new()
            .read_only(!self.writes())
            .open_world(false);
        if self.writes() {
            hints = hints.destructive(!self.only_adds);
        }
        let mut tool = rmcp::model::Tool::new(
            self.name,
            self.schema.description.clone(),
            schema.published(),
        )
        .annotate(hints);

        if self.is_always_loaded {
            let meta = tool.meta.get_or_insert_default();
            meta.insert("anthropic/alwaysLoad".to_owned(), true.into());
        }
        tool
    }
}

/// An empty list for a mistyped folder must not pass for an answer.
fn with_remark_on_folder(reply: Reply, call: &Call<'_>, folder: Option<&str>) -> Reply {
    let Some(folder) = folder.filter(|_| reply.json["total"] == 0) else {
        return reply;
    };

    match folders::remark_if_empty(call.reader, folder) {
        Some(remark) => reply.with("remarks", [head(&remark, call.room / 2)]),
        None => reply,
    }
}
