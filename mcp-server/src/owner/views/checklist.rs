//! The checkboxes by which the owner leaves files out of an approval or an undo.

use std::collections::HashSet;

use maud::{Markup, html};
use notes::path::VaultPath;
use vault::FileGroup;

use super::parts::name;
use crate::owner::ticks::Ticks;
use crate::owner::visit::Visit;

const MAX_LISTED: usize = 2000;

/// The shortest list that gets a search box.
const LEAST_SEARCHED: usize = 6;

impl Ticks<'_> {
    /// The boxes belong to the form with the id `form`. Those of `blocked` files start unticked.
    pub fn list(&self, visit: &Visit<'_>, form: &str, blocked: &HashSet<VaultPath>) -> Markup {
        let listed = &self.parts[..self.parts.len().min(MAX_LISTED)];
        let unlisted = self.parts.len() - listed.len();
        let search = visit.pick("Search these files", "ファイルを検索");

        html! {
            @if listed.len() > 1 {
                fieldset.ticks {
                    legend {
                        (visit.pick("Untick what to leave out", "除くものはチェックを外します"))
                        " " output.badge {}
                    }
                    input type="hidden" form=(form) name=(self.field("listed")) value=(listed.len());
                    @if listed.len() >= LEAST_SEARCHED {
                        // The script shows these.
                        .tools hidden {
                            input type="search" aria-label=(search) placeholder=(search);
                            button type="button" value="tick" { (visit.pick("Tick these", "選択")) }
                            button type="button" value="untick" { (visit.pick("Untick these", "解除")) }
                        }
                    }
                    .boxes {
                        @for (index, part) in listed.iter().enumerate() {
                            @let is_blocked = part.paths.iter().any(|path| blocked.contains(path));
                            label data-paths=[other_paths(part)] {
                                input type="checkbox" form=(form) name=(self.field("k")) value=(index)
                                    checked[!is_blocked];
                                span { (label(visit, part)) }
                            }
                        }
                    }
                    @if unlisted > 0 {
                        small {
                            (visit.pick(
                                format!("{unlisted} more are included. To leave out those, use --skip in a terminal."),
                                format!("ほかに{unlisted}件が含まれます。それらを除くには、ターミナルで --skip を使います。"),
                            ))
                        }
                    }
                }
            }
        }
    }
}

/// For the search, which must also find the files that go along.
fn other_paths(part: &FileGroup) -> Option<String> {
    let paths = || Vec::from_iter(part.paths.iter().map(VaultPath::as_str)).join("\n");
    (part.paths.len() > 1).then(paths)
}

fn label(visit: &Visit<'_>, part: &FileGroup) -> Markup {
    let others = visit.count(part.followers, "other file", "ファイル");
    html! {
        (name(&part.lead))
        @if let Some(to) = &part.destination { " → " (name(to)) }
        @if part.followers > 0 {
            small { (visit.pick(format!("Together with {others}"), format!("ほかの{others}と一緒に扱います"))) }
        }
    }
}
