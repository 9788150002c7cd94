//! Giving a file new content while it stays the same file.
//!
//! Renaming a new file over a note loses its creation time, attributes, ACL and hard links, and
//! Linux cannot set the first. Writing in place keeps them all, but shows half a note, and a crash
//! leaves half a note. So the note is written in place while it is out of sight:
//!
//! 1. A *stand-in* with the new content is written beside the note.
//! 2. The two are swapped, so the stand-in has the note's name and the *original* a temporary one.
//! 3. The original is overwritten, and they are swapped again.
//!
//! The name holds a whole text throughout. Each swap hands over the file that it displaced, so a
//! save that another program made at the last moment is seen and put back.

mod claim;
mod inherit;
mod swap;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::io::{self, ErrorKind};

use claim::Claim;
use swap::{Slot, Swapper};

use super::staged;
use crate::files::{DiskPath, while_in_use};

/// How often the original is brought up to date with a note that another program keeps saving.
const MAX_CATCH_UPS: usize = 3;

#[derive(Debug, PartialEq)]
pub(crate) enum Replaced {
    Done,
    /// The file no longer had the old content, and is as another program left it.
    Changed,
}

enum Swap {
    /// The displaced file is in this slot. It has no claim if it has vanished from there.
    Done(Slot, Option<Claim>),
    /// The note had changed and keeps its name. The other file is in this slot.
    Refused(Slot),
}

/// Replaces the content of `file`, if that is still `old`. After an error, the content is
/// unchanged.
pub(crate) fn replace(file: &DiskPath, old: &[u8], new: &[u8]) -> io::Result<Replaced> {
    let swapper = Swapper::new(file)?;
    write_stand_in(&swapper, new)?;

    match swap_if_unchanged(&swapper, Slot::StandIn, old, new)? {
        Swap::Refused(_) => return Ok(Replaced::Changed),
        Swap::Done(slot, Some(original)) if original.is_writable() => {
            bring_back(&swapper, slot, original, old, new)?;
        }
        // Such as another user's file in a shared folder. The stand-in stays, with what it inherited.
        Swap::Done(..) => {}
    }
    Ok(Replaced::Done)
}

/// Finishes any replacement of `file` that was killed. `leftovers` are the temporary files beside it.
pub(super) fn resume(file: &DiskPath, leftovers: &[String]) -> io::Result<()> {
    for stem in swap::stems_of(file, leftovers) {
        let swapper = Swapper::resumed(file, stem)?;
        swapper.fill_empty_name()?;

        if let Some(slot) = swapper.slot_of_original() {
            catch_up(&swapper, slot)?;
        }
    }
    Ok(())
}

/// Makes `original`, which is on the same disk, the file that has the name and content of `file`.
pub(super) fn reinstate(file: &DiskPath, original: &DiskPath) -> io::Result<()> {
    let swapper = Swapper::new(file)?;
    let (folder, slot) = (original.parent().open_folder()?, Slot::Original);
    folder.rename(original.name(), swapper.folder(), swapper.name_of(slot))?;

    // A sync tool would take an older file for the one that it has seen deleted.
    claim_slot(&swapper, slot)?.touch()?;
    catch_up(&swapper, slot)
}

/// Whether a temporary file may be the only copy of a note.
pub(super) fn may_be_note(leftover: &str) -> bool {
    Slot::Original.is_slot_of(leftover)
}

fn write_stand_in(swapper: &Swapper, new: &[u8]) -> io::Result<()> {
    let name = swapper.name_of(Slot::StandIn);
    let original = while_in_use(|| swapper.file().open_file())?;

    staged::write_private(swapper.folder(), &name, new, |stand_in| {
        inherit::from(&original, stand_in);
    })
}

/// Overwrites the original and gives it its name again. An error means that it has `old` again.
fn bring_back(
    swapper: &Swapper,
    slot: Slot,
    original: Claim,
    old: &[u8],
    new: &[u8],
) -> io::Result<()> {
    // After a power cut the name must not lead to a half-written original.
    swapper.flush_folder();

    if let Err(cause) = original.overwrite(new) {
        // The old content takes no more room than it had, so a full disk usually allows it.
        let restored = original.overwrite(old);
        drop(original);

        return match restored.and_then(|()| swap_if_unchanged(swapper, slot, new, old)) {
            Ok(Swap::Done(..)) => Err(cause),
            // The stand-in is whole, so the edit stands.
            _ => Ok(()),
        };
    }

    // Where other programs' open files cannot be seen, a save may be only half done when it is copied.
    let can_see_saves = original.is_exclusive();
    drop(original);

    let caught_up = match swap_if_unchanged(swapper, slot, new, new) {
        Ok(Swap::Refused(slot)) if can_see_saves => catch_up(swapper, slot),
        outcome => outcome.map(drop),
    };
    if let Err(cause) = caught_up {
        let name = swapper.file().name().display();
        tracing::warn!("{name} is written, but as a new file: {cause}");
    }
    Ok(())
}

/// Copies what the note holds now into the original, and gives the original its name again.
fn catch_up(swapper: &Swapper, mut slot: Slot) -> io::Result<()> {
    for _ in 0..MAX_CATCH_UPS {
        let content = while_in_use(|| claim_note(swapper))?.read()?;
        swapper.flush_folder();
        claim_slot(swapper, slot)?.overwrite(&content)?;

        match swap_if_unchanged(swapper, slot, &content, &content)? {
            Swap::Done(..) => break,
            Swap::Refused(again) => slot = again,
        }
    }
    Ok(())
}

/// Gives the note's name to the file in `incoming`, which holds `content`, if the note holds `expected`.
fn swap_if_unchanged(
    swapper: &Swapper,
    incoming: Slot,
    expected: &[u8],
    content: &[u8],
) -> io::Result<Swap> {
    let checked_swap = || {
        let note = claim_note(swapper)?;
        if !note.is_untouched(expected)? {
            return Ok(None);
        }
        let note = note.kept_through_rename();
        Ok(Some((swapper.swap(incoming)?, note)))
    };
    let Some((slot, note)) = while_in_use(checked_swap)? else {
        return Ok(Swap::Refused(incoming));
    };

    // An editor that saves by a rename may have put another file there since the check.
    let name = swapper.name_of(slot);
    let displaced =
        match note.and_then(|note| note.followed_to(swapper.folder(), OsStr::new(&name))) {
            Some(note) => Ok(note),
            None => claim_slot(swapper, slot),
        };

    match displaced {
        Ok(claim) if claim.is_untouched(expected).unwrap_or(false) => {
            Ok(Swap::Done(slot, Some(claim)))
        }
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(Swap::Done(slot, None)),
        // The claim lasts until the file is back, so that a save which waits for it lands in sight.
        displaced => {
            let waiting = displaced.ok().and_then(Claim::kept_through_rename);
            put_back(swapper, slot, waiting, content).map(Swap::Refused)
        }
    }
}

/// Takes a swap back, and gives the slot of the file that is left over.
fn put_back(
    swapper: &Swapper,
    displaced: Slot,
    claim: Option<Claim>,
    content: &[u8],
) -> io::Result<Slot> {
    let ours = while_in_use(|| swapper.swap(displaced))
        .map_err(|cause| swapper.keep(displaced, &cause))?;
    drop(claim);

    let has_newer_save = claim_slot(swapper, ours)
        .and_then(|claim| claim.is_untouched(content))
        .is_ok_and(|is_untouched| !is_untouched);
    if has_newer_save {
        return while_in_use(|| swapper.swap(ours)).map_err(|cause| swapper.keep(ours, &cause));
    }
    Ok(ours)
}

fn claim_note(swapper: &Swapper) -> io::Result<Claim> {
    Claim::on_note(swapper.folder(), swapper.file().name())
}

fn claim_slot(swapper: &Swapper, slot: Slot) -> io::Result<Claim> {
    Claim::on_temporary(swapper.folder(), OsStr::new(&swapper.name_of(slot)))
}
