//! Links that are shown, and that Obsidian does not index: in banners, admonitions and HTML.

use super::html;
use super::note::{Note, placed_in_scalar};
use crate::link::{Link, Style};
use crate::text::cr_as_lf;
use crate::yaml::Quoting;

const BANNER_KEY: &str = "banner";
const PICTURE_ENDINGS: [&str; 8] = [
    ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".bmp",
];
/// Each level of admonitions inside admonitions is parsed once more.
pub(crate) const MAX_NESTING: usize = 4;

impl Note {
    /// The links that only plugins and HTML show. None of them is among [`Note::links`].
    pub fn plugin_links(&self, text: &str) -> Vec<Link> {
        let text = &*cr_as_lf(text);
        let mut links = self.pictures_in_properties(text);

        links.extend(self.unindexed_links(text, MAX_NESTING));
        links
    }

    fn unindexed_links(&self, text: &str, depth: usize) -> Vec<Link> {
        let mut links = Vec::new();
        for span in &self.markup.html {
            links.extend(html::links(text, span.clone()));
        }

        for code in &self.markup.code {
            if depth > 0
                && code.is_admonition(text)
                && let Some(content) = code.content(text)
            {
                let inner = Note::parse_fragment(content.written);
                let unindexed = inner.unindexed_links(content.written, depth - 1);
                for link in inner.links.into_iter().chain(unindexed) {
                    links.push(link.placed(Quoting::Bare, |at| content.span.start + at));
                }
            }
        }
        links
    }

    /// An embed in any property, and a picture's bare path in `banner`.
    fn pictures_in_properties(&self, text: &str) -> Vec<Link> {
        let Some(root) = &self.frontmatter.root else {
            return Vec::new();
        };

        let mut links = Vec::new();
        root.each_string("", &mut |key, value, scalar, quoting| {
            let is_banner = key.split('.').next() == Some(BANNER_KEY);
            let link = match value.strip_prefix('!').and_then(Link::parse_whole) {
                Some(link) => link.placed(Quoting::Bare, |offset| offset + "!".len()),
                None if is_banner && is_picture_path(value) => {
                    Link::at(value, 0..value.len(), Style::Wiki)
                }
                None => return,
            };

            links.push(Link {
                embed: true,
                property: Some(key.to_owned()),
                ..placed_in_scalar(link, text, scalar, quoting)
            });
        });
        links
    }
}

fn is_picture_path(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    !value.contains("://") && PICTURE_ENDINGS.iter().any(|ending| value.ends_with(ending))
}
