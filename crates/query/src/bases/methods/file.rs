//! The methods of files.

use notes::path;

use crate::bases::compare::has_link;
use crate::bases::context::Context;
use crate::bases::cost;
use crate::bases::expr::Method;
use crate::bases::value::{Link, Value};

pub(super) fn call(
    context: &Context<'_>,
    path: &str,
    method: Method,
    arguments: &[Value],
) -> Option<Value> {
    let summary = context.world.file(path)?.summary;

    Some(match (method, arguments) {
        (Method::AsLink, _) => {
            let label = arguments.first().map(Value::to_string);
            Value::Link(Link::to_file(path, label))
        }
        (Method::HasTag, _) => {
            if !context
                .meter
                .affords(cost::of_tag_search(summary, arguments))
            {
                return None;
            }

            let mut tags = arguments.iter().flat_map(Value::items);
            Value::Bool(tags.any(|tag| summary.has_tag(&tag.to_string())))
        }
        (Method::HasLink, [target]) => Value::Bool(has_link(context, path, target)),
        (Method::HasProperty, [key]) => {
            let properties = context.properties(path);
            Value::Bool(
                context
                    .find_property(&properties, &key.to_string())
                    .is_some(),
            )
        }
        (Method::InFolder, [folder]) => Value::Bool(is_in_folder(path, &folder.to_string())),
        _ => return None,
    })
}

fn is_in_folder(path: &str, folder: &str) -> bool {
    let folder = path::key(folder.trim_matches('/'));
    folder.is_empty() || path::is_within(&path::key(path::parent(path)), &folder)
}
