//! What a stand-in takes over from the original, so that the same people can read it.
//!
//! Each part is refused on some disks or for some users, and none is worth failing the write for.

use std::fs::File;

pub(super) fn from(original: &File, stand_in: &File) {
    let Ok(metadata) = original.metadata() else {
        return;
    };

    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};

        if fchown(stand_in, Some(metadata.uid()), Some(metadata.gid())).is_err() {
            _ = fchown(stand_in, None, Some(metadata.gid()));
        }
    }

    // Under an ACL the mode's group bits are its mask. Without the ACL they would let the group in.
    if copy_attributes(original, stand_in) {
        _ = stand_in.set_permissions(metadata.permissions());
    }

    #[cfg(any(windows, target_os = "macos"))]
    if let Ok(created) = metadata.created() {
        #[cfg(target_os = "macos")]
        use std::os::macos::fs::FileTimesExt;
        #[cfg(windows)]
        use std::os::windows::fs::FileTimesExt;

        _ = stand_in.set_times(std::fs::FileTimes::new().set_created(created));
    }
}

/// Copies the extended attributes, and tells whether any ACL among them was copied.
#[cfg(any(target_os = "linux", target_os = "macos"))]
fn copy_attributes(original: &File, stand_in: &File) -> bool {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};

    const ACL: &[u8] = b"system.posix_acl_access";
    /// The most that Linux allows for a value, and for the list of names.
    const MAX_BYTES: usize = 64 << 10;

    // A new file starts with the folder's default ACL.
    _ = fremovexattr(stand_in, ACL);

    let (mut names, mut value) = (vec![0; MAX_BYTES], vec![0; MAX_BYTES]);
    let length = flistxattr(original, &mut names[..]).unwrap_or(0);

    let mut has_acl_if_any = true;
    for name in names[..length].split(|&byte| byte == 0) {
        let copied = fgetxattr(original, name, &mut value[..])
            .and_then(|length| fsetxattr(stand_in, name, &value[..length], XattrFlags::empty()));
        has_acl_if_any &= name != ACL || copied.is_ok();
    }
    has_acl_if_any
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn copy_attributes(_: &File, _: &File) -> bool {
    true
}
