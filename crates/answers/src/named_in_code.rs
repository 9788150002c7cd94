//! The attachments that no link reaches, but that a script, a query or a setting names.

use std::collections::HashSet;

use aho_corasick::AhoCorasick;
use notes::path::{self, VaultPath};
use notes::queries::{self, Syntax};
use rayon::prelude::*;
use vault::{Entry, Name, NamedInSettings, Reader};

const SCRIPT_EXTENSIONS: [&str; 3] = ["js", "mjs", "css"];
/// What closes a string in JavaScript.
const QUOTES: [&str; 3] = ["\"", "'", "`"];

/// `files` without those that code may use.
pub(crate) fn without_those_in_code<'a>(
    reader: &Reader<'_>,
    mut files: Vec<&'a VaultPath>,
) -> Vec<&'a VaultPath> {
    let settings = NamedInSettings::read(reader.config());
    files.retain(|file| settings.holders_of(Name::File(file)).is_empty());

    let keys: Vec<String> = files.iter().map(|file| path::key(file)).collect();
    let mut patterns: Vec<String> = keys.iter().flat_map(|file| spellings(file)).collect();
    patterns.sort_unstable();
    patterns.dedup();
    let Ok(finder) = AhoCorasick::new(&patterns) else {
        return files;
    };

    let syntax = reader.config().query_syntax();
    let code = reader
        .snapshot()
        .par_files()
        .flat_map_iter(|entry| code_in(entry, &syntax));
    let found = code.flat_map_iter(|code| {
        let matches = finder.find_overlapping_iter(&code);
        let whole = matches.filter(|found| starts_name(&code[..found.start()]));
        Vec::from_iter(whole.map(|found| patterns[found.pattern()].as_str()))
    });
    let found: HashSet<&str> = found.collect();

    let unnamed = files.into_iter().zip(&keys);
    let unnamed =
        unnamed.filter(|(_, key)| !spellings(key).iter().any(|it| found.contains(it.as_str())));
    unnamed.map(|(file, _)| file).collect()
}

/// Each as a [`path::key`].
fn code_in(entry: &Entry, syntax: &Syntax) -> Vec<String> {
    let text = || entry.text().unwrap_or_default();
    if SCRIPT_EXTENSIONS.contains(&&*path::key(path::extension(&entry.path))) {
        return vec![path::key(&text())];
    }

    let summary = entry.summary();
    let queries = if syntax.may_find_more_in(summary.code_initials) {
        &*queries::in_file(entry.kind, &text(), syntax)
    } else {
        &summary.queries
    };
    queries
        .iter()
        .map(|query| path::key(&query.source))
        .collect()
}

/// The ways in which code can name the file with this key.
fn spellings(file: &str) -> Vec<String> {
    let (folder, name) = (path::parent(file), path::name(file));
    let closed = |text: &str| QUOTES.map(|quote| format!("{text}{quote}"));

    // `name` alone, or after its own folder.
    let mut spellings = vec![name.to_owned(), file.to_owned()];
    if !folder.is_empty() {
        spellings.push(path::join(path::name(folder), name));
        // A path that is put together, as in `"icons/" + name`.
        spellings.extend(closed(&format!("{folder}/")));
        spellings.push(format!("{folder}/${{"));
    }

    // `dv.view("a/b")` runs `a/b.js`, or `a/b/view.js` with its styles.
    if matches!(name, "view.js" | "view.css") && !folder.is_empty() {
        spellings.extend(closed(folder));
    }
    if let Some(script) = file.strip_suffix(".js") {
        spellings.extend(closed(script));
        spellings.push(format!("tp.user.{}", path::name(script)));
    }
    spellings
}

/// Whether a name can start after `before`. In `old/a.png`, the name `a.png` belongs to that folder.
fn starts_name(before: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    !before.trim_end_matches('/').ends_with(is_in_name)
}

#[cfg(test)]
mod tests {
    use notes::path::Kind;
    use vault::Folder;
    use vault::fixture::Fixture;

    use crate::checks::unlinked;

    #[test]
    fn a_file_that_code_or_a_setting_names_is_in_use() {
        let note = "```dataviewjs\ndv.view('views/chart'); show(\"icons/Sun.png\", `flags/${id}.png`)\n```\n\
                    <% tp.user.greet() %>\n```dataview\nLIST FROM csv(\"rows.csv\")\n```\n```js\nspare.png\n```";
        let used = [
            "views/chart/view.css",
            "icons/sun.png",
            "flags/jp.png",
            "js/greet.js",
            "rows.csv",
            "bg.png",
            "logo.svg",
        ];
        let unused = ["icons/spare.png", "old/sun.png", "un.png"];

        let mut files = vec![
            ("N.md", note),
            ("views/chart/view.js", "url('bg.png')"),
            (
                ".obsidian/plugins/banners/data.json",
                r#"{"usual":"logo.svg"}"#,
            ),
        ];
        files.extend(used.iter().chain(&unused).map(|&name| (name, "")));
        let vault = Fixture::new(&files);

        let reader = vault.reader();
        let found = unlinked(&reader, Kind::Attachment, &Folder::default());
        assert_eq!(
            Vec::from_iter(found.iter().map(|path| path.as_str())),
            unused
        );
    }
}
