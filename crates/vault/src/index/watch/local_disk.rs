//! Whether a folder lies where only this system writes to it.

use std::fs;
use std::path::Path;

// The numbers by which Linux tells file systems apart. Network and FUSE disks are not among these.
const BTRFS: u32 = 0x9123_683e;
const EXT4: u32 = 0xef53;
const F2FS: u32 = 0xf2f5_2010;
const OVERLAY: u32 = 0x794c_7630;
const TMPFS: u32 = 0x0102_1994;
const XFS: u32 = 0x5846_5342;
const ZFS: u32 = 0x2fc1_2fc1;

/// Whether `folder` is on a local disk, with nothing else mounted in it.
pub(super) fn holds_all_of(folder: &Path) -> bool {
    let kind = rustix::fs::statfs(folder).map(|disk| disk.f_type as u32);
    if !matches!(kind, Ok(BTRFS | EXT4 | F2FS | OVERLAY | TMPFS | XFS | ZFS)) {
        return false;
    }

    fs::read("/proc/self/mounts")
        .is_ok_and(|mounts| !has_mount_below(&String::from_utf8_lossy(&mounts), folder))
}

/// Each line of `mounts` has a mount point as its second word, with blanks as octal escapes.
fn has_mount_below(mounts: &str, folder: &Path) -> bool {
    let mut prefix = format!("{}/", folder.to_string_lossy().trim_end_matches('/'));
    for special in ['\\', ' ', '\t', '\n'] {
        prefix = prefix.replace(special, &format!("\\{:03o}", u32::from(special)));
    }

    let mut points = mounts.lines().filter_map(|line| line.split(' ').nth(1));
    points.any(|point| point.starts_with(&prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_mount_inside_the_folder_counts() {
        let mounts = "/dev/sda1 / ext4 rw 0 0\nnas:/a /home/my\\040vault/Shared nfs4 rw 0 0\n";
        let has_mount = |folder| has_mount_below(mounts, Path::new(folder));

        assert!(has_mount("/home/my vault"));
        assert!(!has_mount("/home/my vault/Shared"));
        assert!(!has_mount("/home/my"));
    }

    #[test]
    fn a_file_system_that_changes_by_itself_is_not_local() {
        assert!(!holds_all_of(Path::new("/proc/self")));
    }
}
