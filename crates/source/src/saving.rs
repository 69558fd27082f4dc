//! Writing over a user's file.

use std::fs::{File, Permissions};
use std::io::{Error, ErrorKind, Write};
use std::path::Path;

/// Replaces a file in one step and keeps its permissions, or leaves it as it was. A read-only file is refused.
pub fn replace_file(path: &Path, text: &str) -> std::io::Result<()> {
    let permissions = path.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(Error::new(ErrorKind::PermissionDenied, "it is read-only"));
    }
    let draft = path.with_added_extension(format!("saving{}", std::process::id()));
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.sync_all());
    let kept = written.and_then(|()| permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions)));
    drop(file);
    kept.and_then(|()| std::fs::rename(&draft, path)).inspect_err(|_| _ = std::fs::remove_file(&draft))
}
