//! Between URIs and the workspace's paths, which have `/` and one spelling: `/ai/a.bt`, `C:/ai/a.bt`.

use std::path::PathBuf;

use gen_lsp_types::Uri;
use url::Url;

/// `None` for what is not on a disk, such as `untitled:Untitled-1`.
pub fn of_uri(uri: &Uri) -> Option<String> {
    let url = Url::parse(&uri.0).ok().filter(|url| url.scheme() == "file")?;
    let tidy = PathBuf::from_iter(url.to_file_path().ok()?.components());
    let mut path = tidy.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    // VS Code writes a drive's letter in lower case, and the others in upper.
    if let [b'a'..=b'z', b':', ..] = path.as_bytes() {
        path[..1].make_ascii_uppercase();
    }
    Some(path)
}

pub fn to_uri(path: &str) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| Uri(url.into()))
}

/// A path for a buffer that has none. It is not absolute, so no file is mistaken for it.
pub fn made_up(uri: &Uri, extension: &str) -> String {
    format!("{}.{extension}", uri.0.replace('%', "%25").replace('/', "%2F").replace('\\', "%5C"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_path_however_its_uri_is_spelt() {
        let (uris, path) = match cfg!(windows) {
            true => (["file:///c%3A/a%20b/%C3%A9.bt", "file:///C:/a b/x/../é.bt"], "C:/a b/é.bt"),
            false => (["file:///a%20b//%C3%A9.bt", "file://localhost/a b/x/../é.bt"], "/a b/é.bt"),
        };
        for uri in uris.map(Uri::from).iter().chain(&to_uri(path)) {
            assert_eq!(of_uri(uri).as_deref(), Some(path), "{uri:?}");
        }
        assert_eq!(of_uri(&"git:/a/b.bt?HEAD".into()), None);
    }
}
