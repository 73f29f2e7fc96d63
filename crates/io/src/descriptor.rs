//! Paths that lead to a file which this process has open, as `/dev/stdout` does.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

/// Standard output or error, if that is `file`. It shares their position, so neither writes over the other.
#[cfg(unix)]
pub(crate) fn standard_stream(file: &Metadata) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_file = |own: Metadata| (own.dev(), own.ino()) == (file.dev(), file.ino());
    streams.into_iter().flatten().map(File::from).find(|stream| stream.metadata().is_ok_and(is_file))
}

#[cfg(not(unix))]
pub(crate) fn standard_stream(_: &Metadata) -> Option<File> {
    None
}

/// Whether `path`, or a link that it leads through, is in the system's folder of open files.
pub(crate) fn is_descriptor(path: &Path) -> io::Result<bool> {
    let Ok(descriptors) = Path::new("/dev/fd").canonicalize() else { return Ok(false) };
    let follow = |link: &std::path::PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let is_inside =
        |path: &Path| path.parent().is_some_and(|own| own.canonicalize().is_ok_and(|own| own == descriptors));
    Ok(std::iter::successors(Some(std::path::absolute(path)?), follow).any(|link| is_inside(&link)))
}
