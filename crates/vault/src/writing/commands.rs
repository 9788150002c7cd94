//! Commands and Templater. They act inside Obsidian, so there is no plan, and history only notes them.

use notes::path::VaultPath;
use notes::{Code, Result};
use protocol::{RunCommand, Switch, Templated, Templater};
use serde::de::IgnoredAny;

use super::writer::Writer;
use crate::app::App;
use crate::draft::{Draft, Outcome, TEMPLATER, TemplatedNote};
use crate::history::{Operation, Record};
use crate::plan::Plan;
use crate::policy::{Readable, Writable};
use crate::reading::Literal;

impl Writer<'_> {
    /// Runs one of Obsidian's commands, if the owner's limits allow it.
    pub fn run_command(&self, id: &str) -> Result<Outcome> {
        self.reader.policy.check_command(id)?;
        let app = self.reader.app.require()?;

        self.reader.budget().check()?;
        app.post::<IgnoredAny>("/command", &RunCommand { id: id.to_owned() })?;
        self.note_in_history(id, Vec::new())
    }

    /// Makes the note `name` with Templater. `None` means that Templater is not needed, not there
    /// or not allowed, and the template is to be filled as plain text.
    pub fn create_with_templater(&self, name: &str, template: &str) -> Result<Option<Outcome>> {
        let draft = Draft::new(&self.reader)?;
        let template = draft.names().find_template(template)?;
        if !draft.text(&template)?.contains("<%") || self.app_with_templater()?.is_none() {
            return Ok(None);
        }

        let wanted = Literal::parse(&self.reader, name)?
            .path
            .with_default_extension();
        self.run_templater(&template, None, &draft.place_for_new_name(&wanted)?)
    }

    /// Has Templater make the periodic notes that a plan needs. Gives what came of each that it made.
    pub(super) fn make_periodic_notes(&self, notes: &[TemplatedNote]) -> Result<Vec<Outcome>> {
        let mut made = Vec::new();
        for wanted in notes {
            let filled = wanted.filled.as_deref();
            made.extend(self.run_templater(&wanted.template, filled, &wanted.note)?);
        }
        Ok(made)
    }

    /// Has Templater make `note`, which must not exist, from `template` or from `text` in its
    /// place. `None` means that Templater is not there or not allowed, and nothing was done.
    fn run_templater(
        &self,
        template: &Readable,
        text: Option<&str>,
        note: &Writable,
    ) -> Result<Option<Outcome>> {
        let Some(app) = self.app_with_templater()? else {
            return Ok(None);
        };
        // What Templater writes cannot be shown to the owner first.
        if self.reader.policy.is_reviewed(note.path()) {
            return Ok(None);
        }

        self.reader.policy.check_switch(Switch::Create)?;
        self.reader.budget().check()?;
        let request = Templater {
            template: template.to_string(),
            path: note.to_string(),
            text: text.map(str::to_owned),
        };
        let reply: Templated = app.post("/templater", &request)?;

        let made = self
            .place_now(&reply)
            .unwrap_or_else(|| note.path().clone());
        self.reader.parts.index.mark_stale(note.path());
        self.reader.parts.index.mark_stale(&made);

        let mut outcome = self.note_in_history(TEMPLATER, vec![made.clone()])?;
        if reply.waiting {
            outcome.remarks.push(format!(
                "the template is still running, and most likely waits for the user to answer in Obsidian; {made} gets its text once they have"
            ));
        }
        Ok(Some(outcome))
    }

    fn app_with_templater(&self) -> Result<Option<App>> {
        if self.reader.policy.check_command(TEMPLATER).is_err() {
            return Ok(None);
        }

        match self.reader.app.require() {
            Ok(app) => Ok(Some(app).filter(|app| app.status.templater)),
            Err(cause) if cause.code == Code::AppClosed => Ok(None),
            Err(cause) => Err(cause),
        }
    }

    /// Where the template has left its note, unless that is hidden.
    fn place_now(&self, reply: &Templated) -> Option<VaultPath> {
        let path = VaultPath::from_listing(&reply.path).ok()?;
        self.reader.can_see(&path).then_some(path)
    }

    fn note_in_history(&self, command: &str, changed: Vec<VaultPath>) -> Result<Outcome> {
        let op = self.journal.next_id()?;
        let mut operation = Operation::new(op.clone(), &self.author, changed.clone());
        operation.command = Some(command.to_owned());

        self.journal.add(&Record::new(operation, Plan::default()))?;
        Ok(Outcome {
            op: Some(op),
            changed,
            ..Outcome::default()
        })
    }
}
