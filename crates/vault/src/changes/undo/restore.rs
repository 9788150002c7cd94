//! Giving a note an earlier text, whatever has been written since.

use notes::Result;

use crate::changes::find;
use crate::draft::Draft;
use crate::history::History;
use crate::op_id::OpId;
use crate::plan::Via;
use crate::refusal::Refusal;

/// Plans to give the note `name` the text that it had before `op`. It keeps its present name.
pub fn restore(draft: &mut Draft<'_>, history: &History<'_>, op: &OpId, name: &str) -> Result<()> {
    let file = find(draft, name)?;
    let current = draft.text(&file)?.raw().into_owned();
    let earlier = history.earlier_text(op, file.path(), &current)?;
    let earlier = earlier.ok_or_else(|| Refusal::NoEarlierText(file.path().clone()))?;

    draft.allow_captured_links();
    draft.trust_scripts(file.path(), &earlier);
    draft.replace_raw(&file, &current, &earlier, Via::Whole)
}
