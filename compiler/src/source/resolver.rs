//! How the compiler comes by its files.

/// Gives the compiler its files. A closure `|path: &str| -> Result<Vec<u8>, String>` is one.
pub trait Resolver {
    /// The bytes of the file at `path`, or why they cannot be had.
    ///
    /// A path given to the compiler arrives as it was given. That of an import arrives joined to
    /// the importer's folder, with `/` between its parts and `.` and `..` worked out. A `..`
    /// stays only where [`real_folder`](Self::real_folder) shows that it leads elsewhere.
    ///
    /// A file of more than 16 MiB is refused, so there is no need to read further than that.
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String>;

    /// Where the folder at `path` really is, with every link followed, as
    /// [`canonicalize`](std::fs::canonicalize) tells; `None` if there is no such folder.
    ///
    /// With it, `..` leaves a linked folder as it does for the operating system, and a file that is
    /// reached both through a link and directly is read once. By default there are no links.
    fn real_folder(&mut self, path: &str) -> Option<String> {
        _ = path;
        None
    }

    /// The name that the file at `path` has in its folder, if that may differ from how `path` spells
    /// it: on Windows, `ai/LIB.BT` opens `lib.bt`. A link has a name of its own.
    ///
    /// With it and [`real_folder`](Self::real_folder), a file that is imported in two spellings is
    /// read once, and an import that begins with `res://` starts from the nearest folder that has a
    /// `project.godot`. By default each spelling is another file.
    fn real_name(&mut self, path: &str) -> Option<String> {
        _ = path;
        None
    }
}

impl<F: FnMut(&str) -> Result<Vec<u8>, String>> Resolver for F {
    fn read(&mut self, path: &str) -> Result<Vec<u8>, String> {
        self(path)
    }
}
