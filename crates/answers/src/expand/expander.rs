//! Decides what each embed and each piece of code becomes, within the caps.

use std::collections::BTreeSet;

use notes::links::Link;
use notes::parse::{Fencing, Snippet};
use notes::path::{Kind, VaultPath};
use notes::queries::{Language, Syntax};
use notes::text::{head, listing};
use notes::{Result, Span, bail};
use query::bases::View;
use vault::{Readable, Reader};

use super::output::{Output, Shown};
use super::page::{Candidate, Page};
use super::runner::Runner;

/// How many embeds may be open inside each other.
pub const MAX_DEPTH: usize = 5;
/// The most that results may add to the note's own text.
pub const MAX_ADDED_BYTES: usize = 2 << 20;
const MAX_NAME_CHARS: usize = 60;

/// Why the text is not all that the owner sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Time,
    Size,
    Depth,
    Script,
    OtherQuery,
    Drawing,
}

impl Gap {
    fn remark(self) -> String {
        match self {
            Gap::Time => "time ran out, so the later embeds and queries are left as written; \
                 expand one heading at a time"
                .to_owned(),
            Gap::Size => format!(
                "the results passed {} MB, so some are left as written; expand one heading at a time",
                MAX_ADDED_BYTES >> 20
            ),
            Gap::Depth => format!("embeds more than {MAX_DEPTH} deep are left as written"),
            Gap::Script => {
                "JavaScript (dataviewjs, $=) is never run, and is left as written".to_owned()
            }
            Gap::OtherQuery => "query blocks are left as written; use search_notes".to_owned(),
            Gap::Drawing => "a drawing's data is left out".to_owned(),
        }
    }
}

/// The position of an embed that is being expanded.
struct OpenEmbed {
    path: VaultPath,
    offset: usize,
}

/// The state of one expansion.
pub struct Expander<'a> {
    reader: &'a Reader<'a>,
    runner: Runner<'a>,
    syntax: Syntax,
    /// Whether a span such as `=A1` is a query. Without the plugin it is only code.
    may_have_dataview: bool,
    /// The outermost first.
    open: Vec<OpenEmbed>,
    added_bytes: usize,
    gaps: BTreeSet<Gap>,
    /// The embeds that reach nothing, as they are written.
    missing: BTreeSet<String>,
}

impl<'a> Expander<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Expander<'a> {
        Expander {
            reader,
            runner: Runner::new(reader),
            syntax: reader.config().query_syntax(),
            may_have_dataview: reader.config().may_have_plugin("dataview").unwrap_or(true),
            open: Vec::new(),
            added_bytes: 0,
            gaps: BTreeSet::new(),
            missing: BTreeSet::new(),
        }
    }

    #[cfg(test)]
    pub fn use_up_time(&self) {
        self.runner.use_up_time();
    }

    pub fn remarks(&self) -> Vec<String> {
        let mut remarks: Vec<String> = self.gaps.iter().map(|gap| gap.remark()).collect();
        if !self.missing.is_empty() {
            remarks.push(format!(
                "these embeds reach no file: {}",
                listing(&self.missing)
            ));
        }
        remarks
    }

    /// The text of `part`, with its results.
    pub fn expand(&mut self, page: &Page, part: Span) -> Result<String> {
        let shown_part = page.shown(part.clone());
        if shown_part != part {
            self.gaps.insert(Gap::Drawing);
        }

        let mut output = Output::new(&page.text, shown_part.start);
        for candidate in page.candidates(&shown_part) {
            let span = candidate.span();
            if output.has_passed(&span) {
                continue;
            }
            if let Some(cap) = self.reached_cap() {
                self.gaps.insert(cap);
                break;
            }

            let added_before = self.added_bytes;
            let shown = self.show(page, &candidate);
            // A call that was cancelled ends here, and is not one more failed query.
            self.reader.budget().check()?;

            let shown = shown.unwrap_or_else(|cause| Shown::Failed(cause.message));
            // The result includes the text of nested embeds, which must not be counted twice.
            self.added_bytes = added_before + output.put(span, &shown);
        }
        Ok(output.finish(shown_part.end))
    }

    fn reached_cap(&self) -> Option<Gap> {
        if self.runner.is_out_of_time() {
            Some(Gap::Time)
        } else if self.added_bytes >= MAX_ADDED_BYTES {
            Some(Gap::Size)
        } else {
            None
        }
    }

    fn show(&mut self, page: &Page, candidate: &Candidate<'_>) -> Result<Shown> {
        match candidate {
            Candidate::Embed(link) => self.show_embed(page, link),
            Candidate::Code(snippet) => self.show_code(page, snippet),
        }
    }

    fn show_code(&mut self, page: &Page, snippet: &Snippet) -> Result<Shown> {
        let fence = match &snippet.fencing {
            Fencing::Block(language) => Some(language.as_str()),
            Fencing::Span => None,
        };
        let Some((language, query)) = self.syntax.query_in(fence, &snippet.code) else {
            return Ok(Shown::AsWritten);
        };
        let source = page.place_of(snippet.span.start);

        match language {
            Language::Dataview => {
                let text = self.runner.block(query, &page.file)?;
                self.result("dataview", source, text)
            }
            Language::Base => {
                let text = self.runner.base(&View::parse(query, None)?, &page.file)?;
                self.result("base", source, text)
            }
            Language::InlineDataview if self.may_have_dataview => {
                let value = self.runner.inline(query.trim_end(), &page.file)?;
                self.take_room(value.len())?;
                Ok(Shown::Value(value))
            }
            Language::Script if self.may_have_dataview || fence.is_some() => {
                Ok(self.leave(Gap::Script))
            }
            Language::Tasks => {
                let text = self.runner.tasks(query, &page.file)?;
                self.result("tasks", source, text)
            }
            Language::Search => Ok(self.leave(Gap::OtherQuery)),
            _ => Ok(Shown::AsWritten),
        }
    }

    fn show_embed(&mut self, page: &Page, link: &Link) -> Result<Shown> {
        let Some(target) = self.target_of(page, link)? else {
            self.missing
                .insert(head(&link.path, MAX_NAME_CHARS).to_owned());
            return Ok(Shown::AsWritten);
        };
        let source = match &link.subpath {
            Some(subpath) => format!("{target}#{subpath}"),
            None => target.to_string(),
        };

        match target.kind() {
            Kind::Note if self.open.len() >= MAX_DEPTH => Ok(self.leave(Gap::Depth)),
            Kind::Note => {
                self.open.push(OpenEmbed {
                    path: page.file.path().clone(),
                    offset: link.span.start,
                });
                let shown = self.show_note(target, link, source);
                self.open.pop();
                shown
            }
            Kind::Base => {
                let yaml = self.reader.read(&target)?.content;
                let view = View::parse(&yaml, link.subpath.as_deref())?;
                let text = self.runner.base(&view, &page.file)?;
                self.result("base", source, text)
            }
            Kind::Canvas | Kind::Attachment => Ok(Shown::AsWritten),
        }
    }

    fn target_of(&self, page: &Page, link: &Link) -> Result<Option<Readable>> {
        let resolver = self.runner.snapshot().resolver();
        let Some(path) = resolver.resolve(&link.path, page.file.path()) else {
            return Ok(None);
        };

        self.reader.file_at(&VaultPath::from_listing(path)?)
    }

    fn show_note(&mut self, note: Readable, link: &Link, source: String) -> Result<Shown> {
        let text = self.reader.read(&note)?.content;
        let page = Page::new(note, &text);
        let part = match page.embedded(link.subpath.as_deref()) {
            Ok(part) => part,
            // A frame or a group of a drawing is a picture.
            Err(_) if page.drawing_start.is_some() => return Ok(Shown::AsWritten),
            Err(cause) => return Err(cause),
        };

        let is_in_part = |it: &OpenEmbed| it.path == *page.file.path() && part.contains(&it.offset);
        if self.open.iter().any(is_in_part) {
            bail!(Invalid, "it would hold itself");
        }

        self.take_room(page.shown(part.clone()).len())?;
        Ok(Shown::Lines {
            kind: "embed",
            source,
            text: self.expand(&page, part)?,
        })
    }

    fn result(&mut self, kind: &'static str, source: String, text: String) -> Result<Shown> {
        self.take_room(text.len())?;
        Ok(Shown::Lines { kind, source, text })
    }

    fn take_room(&mut self, bytes: usize) -> Result<()> {
        if self.added_bytes + bytes > MAX_ADDED_BYTES {
            self.gaps.insert(Gap::Size);
            bail!(TooLarge, "there is no room for it; read it by itself");
        }
        self.added_bytes += bytes;
        Ok(())
    }

    fn leave(&mut self, gap: Gap) -> Shown {
        self.gaps.insert(gap);
        Shown::AsWritten
    }
}
