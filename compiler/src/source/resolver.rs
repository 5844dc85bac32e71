//! How the compiler comes by its files.

/// Gives the compiler its files. A closure `|path: &str| -> Result<Vec<u8>, String>` is one.
pub trait Resolver {
    /// The bytes of the file at `path`, or why they cannot be had.
    ///
    /// A path given to the compiler arrives as it was given. That of an import arrives joined to
    /// the importer's folder, with `/` between its parts and `.` and `..` worked out.
    ///
    /// A file of more than 16 MiB is refused, so there is no need to read further than that.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String>;
}

impl<F: FnMut(&str) -> Result<Vec<u8>, String>> Resolver for F {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self(path)
    }
}
