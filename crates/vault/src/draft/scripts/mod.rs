//! Code in notes that a plugin would run: Templater's commands, and JavaScript for Dataview,
//! Excalidraw and Tasks.
//!
//! Such code can do anything, so an agent that may not run Templater may not write any either.
//! Whether it would run now cannot be known: the setting lives in each device's app, and a note is
//! synced to all of them. So the test is only whether the plugin could be there.

mod excalidraw;
mod tasks;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use excalidraw::Excalidraw;
use notes::canvas::Canvas;
use notes::parse::Frontmatter;
use notes::path::{Kind, VaultPath};
use notes::{Error, Result, error};

use crate::config::{Config, text_setting};
use crate::reading::Reader;

/// The name under which running such code counts as a command.
pub(crate) const TEMPLATER: &str = "templater";
const TEMPLATER_PLUGIN: &str = "templater-obsidian";
const DATAVIEW_PLUGIN: &str = "dataview";

/// Lets through only the code that the vault had before.
pub(super) struct ScriptGuard {
    /// `None` if the agent may run code, or no plugin could.
    languages: Option<Languages>,
    known: HashSet<String>,
}

/// What the vault's plugins could run.
struct Languages {
    /// `<% … %>`, which runs when a note is made or used as a template.
    commands: bool,
    /// `<%+ … %>`, which runs when a note is shown.
    dynamic_commands: bool,
    /// The names of code blocks that hold JavaScript.
    script_blocks: Vec<String>,
    /// What a code span that holds JavaScript starts with.
    script_prefixes: Vec<String>,
    excalidraw: Option<Excalidraw>,
    has_tasks: bool,
}

impl ScriptGuard {
    pub fn new(reader: &Reader<'_>) -> Result<ScriptGuard> {
        let may_run_code = reader.policy.check_command(TEMPLATER).is_ok();
        let languages = if may_run_code {
            None
        } else {
            Some(Languages::of(reader)?)
        };
        Ok(ScriptGuard {
            languages,
            known: HashSet::new(),
        })
    }

    /// Treats the code in `text` as the owner's own, which may be kept, moved or copied.
    pub fn trust(&mut self, path: &VaultPath, text: &str) {
        if let Some(languages) = &self.languages {
            self.known.extend(languages.scripts_in_file(path, text));
        }
    }

    pub fn check(&self, path: &VaultPath, text: &str) -> Result<()> {
        let Some(languages) = &self.languages else {
            return Ok(());
        };

        if languages
            .scripts_in_file(path, text)
            .iter()
            .any(|script| !self.known.contains(script))
        {
            return Err(no_code(path));
        }
        Ok(())
    }

    /// Some files are code because of where they are, or what they are called.
    pub fn check_move(&self, from: &VaultPath, to: &VaultPath) -> Result<()> {
        let Some(languages) = &self.languages else {
            return Ok(());
        };

        let gains_code = tasks::is_code_in_path(to) && !tasks::is_code_in_path(from);
        if languages.is_script_file(to) || (languages.has_tasks && gains_code) {
            return Err(no_code(to));
        }
        Ok(())
    }

    /// A new note's commands run at once if Templater is set so, even those of the owner's template.
    pub fn check_new_note(&self, reader: &Reader<'_>, text: &str) -> Result<()> {
        if self.languages.is_some() && !commands_in(text).is_empty() && runs_new_notes(reader)? {
            reader.policy.check_command(TEMPLATER)?;
        }
        Ok(())
    }
}

fn no_code(path: &VaultPath) -> Error {
    error!(
        Forbidden,
        "this would put code for Templater, Dataview, Excalidraw or Tasks into {path}, which could get \
         around the owner's limits; leave the code out, or they can allow it with --allow-command {TEMPLATER}"
    )
}

/// Templater kept this in its `data.json` until 2.21. Since then only the running app knows it.
fn runs_new_notes(reader: &Reader<'_>) -> Result<bool> {
    let settings = reader.parts.config.plugin_settings(TEMPLATER_PLUGIN)?;
    let in_app = reader.app.ask(|app| Ok(app.status.templater_trigger))?;
    Ok(settings["trigger_on_file_creation"] == true || in_app == Some(true))
}

impl Languages {
    /// `<%` is common in notes on programming, so it counts as code only if there is evidence of
    /// Templater. The other forms are unambiguous, so they count unless their plugin is known to be
    /// absent.
    fn of(reader: &Reader<'_>) -> Result<Languages> {
        let config = &reader.parts.config;
        let in_app = reader.app.ask(|app| Ok(app.status.templater))?;
        let has_templater = in_app == Some(true) || config.has_plugin(TEMPLATER_PLUGIN)?;

        let mut languages = Languages {
            commands: has_templater,
            dynamic_commands: has_templater || config.may_have_plugin(TEMPLATER_PLUGIN)?,
            script_blocks: Vec::new(),
            script_prefixes: Vec::new(),
            excalidraw: Excalidraw::of(config)?,
            has_tasks: config.may_have_plugin(tasks::PLUGIN)?,
        };
        if config.may_have_plugin(DATAVIEW_PLUGIN)? {
            languages.add_dataview(config)?;
        }
        Ok(languages)
    }

    fn add_dataview(&mut self, config: &Config) -> Result<()> {
        let settings = config.plugin_settings(DATAVIEW_PLUGIN)?;
        let usual_and_own = |usual: &str, name| {
            [Some(usual), text_setting(&settings, name)]
                .into_iter()
                .flatten()
                .map(str::to_lowercase)
                .collect()
        };

        self.script_blocks = usual_and_own("dataviewjs", "dataviewJsKeyword");
        self.script_prefixes = usual_and_own("$=", "inlineJsQueryPrefix");
        Ok(())
    }

    fn is_script_file(&self, path: &VaultPath) -> bool {
        self.excalidraw
            .as_ref()
            .is_some_and(|it| it.is_script(path))
    }

    fn scripts_in_file(&self, path: &VaultPath, text: &str) -> Vec<String> {
        let mut scripts = match path.kind() {
            Kind::Canvas => Canvas::parse(text)
                .map_or_else(|_| Vec::new(), |canvas| self.scripts_in(&canvas.prose())),
            Kind::Note | Kind::Base | Kind::Attachment => self.scripts_in(text),
        };
        if path.kind() == Kind::Note {
            scripts.extend(self.scripts_in_properties(text));
        }

        if self.is_script_file(path) {
            scripts.push(format!("{path}\n{text}"));
        }
        if self.has_tasks && tasks::is_code_in_path(path) {
            scripts.push(path.to_string());
        }
        scripts
    }

    fn scripts_in_properties(&self, text: &str) -> Vec<String> {
        let front = Frontmatter::parse(text);
        let mut scripts = Vec::new();
        if self.excalidraw.is_some() {
            scripts.extend(Excalidraw::scripts_in(text, &front));
        }
        if self.has_tasks {
            scripts.extend(tasks::scripts_in_properties(text, &front));
        }
        scripts
    }

    /// This errs towards finding code, since Obsidian's Markdown is not quite any other parser's.
    fn scripts_in(&self, text: &str) -> Vec<String> {
        // Code that runs when a note is displayed has been through the renderer, which resolves
        // escapes.
        let shown =
            html_escape::decode_html_entities(&text.replace("\r\n", "\n")).replace('\\', "");

        let mut scripts = Vec::new();
        if self.commands {
            scripts.extend(commands_in(text));
        }
        if self.dynamic_commands {
            scripts.extend(
                commands_in(&shown)
                    .into_iter()
                    .filter(|command| is_dynamic(command)),
            );
        }
        scripts.extend(fenced_blocks(&shown, |info, content| {
            self.is_script_block(info) || self.is_script(content)
        }));
        scripts.extend(self.script_spans_in(&shown));
        let mut scripts: Vec<String> = scripts
            .into_iter()
            .map(|script| script.replace("\r\n", "\n"))
            .collect();

        if self.has_tasks {
            let text = text.replace("\r\n", "\n").replace('\r', "\n");
            let queries = fenced_blocks(&text, |info, _| is_tasks_block(info));
            scripts.extend(queries.into_iter().flat_map(tasks::scripts_in_query));
        }
        scripts
    }

    /// Code spans, in Markdown or HTML.
    fn script_spans_in<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut spans = Vec::new();
        for (at, _) in text.match_indices('`') {
            let content = &text[at + 1..];
            if !content.starts_with('`') && self.is_script(content) {
                let ticks = &text[text[..at].trim_end_matches('`').len()..=at];
                spans.push(span_content(content, ticks));
            }
        }

        if self.script_prefixes.is_empty() {
            return spans;
        }
        for (at, _) in text.to_ascii_lowercase().match_indices("<code") {
            let element = up_to(&text[at..], "</code>");
            let (tag, content) = element.split_once('>').unwrap_or((element, ""));
            // Tags inside it would not count as its text.
            let is_plain = !self.is_script(content) && !content.contains('<');
            if !is_plain
                || self
                    .script_blocks
                    .iter()
                    .any(|name| tag.to_lowercase().contains(name))
            {
                spans.push(element);
            }
        }
        spans
    }

    fn is_script_block(&self, info: &str) -> bool {
        let info = info.trim_start().to_lowercase();
        self.script_blocks.iter().any(|name| info.starts_with(name))
    }

    fn is_script(&self, code: &str) -> bool {
        let code = code.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
        self.script_prefixes.iter().any(|prefix| {
            code.get(..prefix.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        })
    }
}

/// The fenced blocks that are wanted for their first line or for what follows it, at any depth of
/// quotes and lists. Each goes up to the first fence that could end it.
fn fenced_blocks(text: &str, is_wanted: impl Fn(&str, &str) -> bool) -> Vec<&str> {
    let mut blocks = Vec::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if let Some(at) = line.find("```").or(line.find("~~~")) {
            let (indent, from_fence) = line.split_at(at);
            let info = from_fence.trim_start_matches(['`', '~']);
            let fence = &from_fence[..from_fence.len() - info.len()];

            if is_wanted(info, &text[start + line.len()..]) {
                blocks.push(up_to(&text[start..], &format!("\n{indent}{fence}\n")));
            }
        }
        start += line.len();
    }
    blocks
}

fn is_tasks_block(info: &str) -> bool {
    let info = html_escape::decode_html_entities(info);
    info.trim_start().to_lowercase().starts_with("tasks")
}

/// Each `<% … %>`. One that is not closed does not run, and closing it makes a new one.
fn commands_in(text: &str) -> Vec<&str> {
    let mut commands = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find("<%")
        && let Some(length) = rest[start..].find("%>")
    {
        let end = start + length + "%>".len();
        commands.push(&rest[start..end]);
        rest = &rest[end..];
    }
    commands
}

/// Templater allows a mark for whitespace or for running code before the `+`.
fn is_dynamic(command: &str) -> bool {
    let after_opening = command.split("<%").skip(1);
    after_opening.into_iter().any(|rest| {
        rest.trim_start_matches(|c: char| c.is_whitespace() || "-_*~".contains(c))
            .starts_with('+')
    })
}

/// What a code span holds: all up to the next run of just as many backticks.
fn span_content<'a>(text: &'a str, ticks: &str) -> &'a str {
    let is_whole_run =
        |at: usize| !text[..at].ends_with('`') && !text[at + ticks.len()..].starts_with('`');
    let end = text
        .match_indices(ticks)
        .map(|(at, _)| at)
        .find(|&at| is_whole_run(at));
    &text[..end.unwrap_or(text.len())]
}

/// All of `text` if it has no `end`. A last line needs no line break.
fn up_to<'a>(text: &'a str, end: &str) -> &'a str {
    match text.split_once(end) {
        Some((before, _)) => before,
        None => text.strip_suffix(end.trim_end()).unwrap_or(text),
    }
}
