use notes::edit::{block, section};
use notes::parse::Note;
use notes::transplant::Part;
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, Writable, changes};

use crate::framework::Tool;

/// Edit the text under a heading, or a ^block. append goes before any subsection; replace and delete include
/// subsections; move takes the heading too; links follow a rename or move. A board's or drawing's data is kept.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    /// Heading text, or Parent#Child
    heading: Option<String>,
    /// Block id, in place of heading
    block: Option<String>,
    /// Among equal headings, from 1
    occurrence: Option<usize>,
    action: Action,
    /// Without the heading line. For rename, the new heading
    content: Option<String>,
    /// For move: Note (made if missing) or Note#Heading
    to: Option<String>,
    /// Add the heading if it is missing
    #[serde(default)]
    create: bool,
    /// Go on even if links in protected notes must stay as they are
    #[serde(default)]
    force: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Append,
    Prepend,
    Replace,
    Delete,
    Rename,
    Move,
}

/// The part of the note that a call is about.
enum EditedPart<'a> {
    Heading(&'a str),
    Block(&'a str),
}

impl Args {
    fn target(&self) -> Result<EditedPart<'_>> {
        match (&self.heading, &self.block) {
            (Some(heading), None) => Ok(EditedPart::Heading(heading)),
            (None, Some(id)) => Ok(EditedPart::Block(id)),
            _ => bail!(
                Invalid,
                "the part to edit is not clear; give either `heading` or `block`"
            ),
        }
    }
}

pub fn tool() -> Tool {
    Tool::edit(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let note = changes::find_note(draft, &args.path)?;
    let action = match args.action {
        Action::Move => return move_part(draft, &note, &args),
        Action::Append => section::Action::Append,
        Action::Prepend => section::Action::Prepend,
        Action::Replace => section::Action::Replace,
        Action::Delete => section::Action::Delete,
        Action::Rename => section::Action::Rename,
    };
    if args.to.is_some() {
        bail!(Invalid, "`to` is only for the action move; leave it out");
    }

    let content = match args.content.as_deref() {
        Some(content) => content,
        None if args.action == Action::Delete => "",
        None => bail!(Invalid, "`content` is missing; give the text"),
    };

    match args.target()? {
        EditedPart::Heading(heading) if args.action == Action::Rename => {
            let index = find_heading(draft, &note, heading, &args)?;
            changes::rename_heading(draft, &note, index, content, args.force.into())
        }
        EditedPart::Heading(heading) => changes::edit(draft, &note, |text| {
            edit_body(text, heading, action, content, &args)
        }),
        EditedPart::Block(id) => changes::edit(draft, &note, |text| {
            block::edit(text, &Note::parse(text), id, action, content)
        }),
    }
}

fn move_part(draft: &mut Draft<'_>, note: &Writable, args: &Args) -> Result<()> {
    let Some(to) = &args.to else {
        bail!(Invalid, "`to` is missing; give Note or Note#Heading");
    };
    if args.content.as_ref().is_some_and(|text| !text.is_empty()) {
        bail!(
            Invalid,
            "a move takes the text as it is; leave out `content`"
        );
    }

    let part = match args.target()? {
        EditedPart::Heading(heading) => Part::Section(find_heading(draft, note, heading, args)?),
        EditedPart::Block(id) => Part::Block(id),
    };
    changes::move_part(draft, note, part, to, args.force.into())
}

fn find_heading(draft: &Draft<'_>, note: &Writable, heading: &str, args: &Args) -> Result<usize> {
    let text = draft.text(note)?;
    section::find(&text, &Note::parse(&text), heading, args.occurrence)
}

fn edit_body(
    text: &str,
    heading: &str,
    action: section::Action,
    content: &str,
    args: &Args,
) -> Result<String> {
    let may_create = args.create && args.action != Action::Delete;
    let text = if may_create {
        &section::ensure(text, heading)?
    } else {
        text
    };

    let note = Note::parse(text);
    let index = section::find(text, &note, heading, args.occurrence)?;
    section::edit_heading(text, &note, index, action, content)
}
