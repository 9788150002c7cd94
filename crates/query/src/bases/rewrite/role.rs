//! What a string means, by where it stands in a base.

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StringRole {
    Base,
    View,
    /// An item of `sort`, or `groupBy`.
    Sort,
    /// A mapping whose keys are columns.
    ByColumn,
    /// A property as a view names it, such as `rating` or `note.rating`.
    Column,
    Expression,
    /// An expression in which `values` is a variable.
    Summary,
    /// A name or a title, which refers to nothing.
    Label,
    /// It belongs to a layout or a plugin, so its meaning is not known.
    Setting,
}

impl StringRole {
    /// The role of the value of `key`, in a mapping that has this role. A list's items have the
    /// list's role.
    pub fn of_value(self, key: &str) -> StringRole {
        match (self, key) {
            (_, "<<") => self,

            (StringRole::Base, "filters" | "formulas") => StringRole::Expression,
            (StringRole::Base, "summaries") => StringRole::Summary,
            // Early versions of Bases wrote `display`.
            (StringRole::Base, "properties" | "display") => StringRole::ByColumn,
            (StringRole::Base, "views") => StringRole::View,

            (StringRole::View, "filters" | "center") => StringRole::Expression,
            (StringRole::View, "order" | "image") => StringRole::Column,
            (StringRole::View, "coordinates" | "markerIcon" | "markerColor") => StringRole::Column,
            (StringRole::View, "sort" | "groupBy") => StringRole::Sort,
            (StringRole::View, "summaries" | "columnSize") => StringRole::ByColumn,
            (StringRole::View, "name" | "type") => StringRole::Label,

            (StringRole::Base | StringRole::View, _) => StringRole::Setting,
            (StringRole::Sort, "property" | "column") => StringRole::Column,
            (StringRole::Sort | StringRole::ByColumn | StringRole::Column, _) => StringRole::Label,
            (
                StringRole::Expression
                | StringRole::Summary
                | StringRole::Label
                | StringRole::Setting,
                _,
            ) => self,
        }
    }

    /// The role of the keys of a mapping that has this role.
    pub fn of_keys(self) -> StringRole {
        match self {
            StringRole::ByColumn => StringRole::Column,
            StringRole::Setting => StringRole::Setting,
            _ => StringRole::Label,
        }
    }
}
