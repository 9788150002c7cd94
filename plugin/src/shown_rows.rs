//! The rows of the settings tab that show a saved value, which can change behind them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub trait ShownRow {
    /// Shows what is saved, unless the user is typing in it.
    fn refresh(&self);

    /// Saves any edit that has not been finished.
    fn finish(self: Rc<Self>) {}
}

/// By name, so that a row which is drawn again takes the place of the old one.
#[derive(Default)]
pub struct ShownRows(RefCell<BTreeMap<&'static str, Rc<dyn ShownRow>>>);

impl ShownRows {
    pub fn add(&self, name: &'static str, row: Rc<dyn ShownRow>) {
        let replaced = self.0.borrow_mut().insert(name, row);
        if let Some(row) = replaced {
            row.finish();
        }
    }

    pub fn refresh(&self) {
        let rows: Vec<_> = self.0.borrow().values().cloned().collect();
        for row in rows {
            row.refresh();
        }
    }

    /// For when the tab is closed.
    pub fn close(&self) {
        for row in self.0.take().into_values() {
            row.finish();
        }
    }
}
