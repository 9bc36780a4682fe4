//! File URIs. Editors spell them differently, above all on Windows, so they are compared only as paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn to_path(uri: &str) -> Option<PathBuf> {
    decode(uri, cfg!(windows)).map(PathBuf::from)
}

pub fn from_path(path: &Path) -> String {
    encode(&path.to_string_lossy(), cfg!(windows))
}

/// A path with forward slashes, as part of a URI.
pub fn escape(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED).to_string()
}

fn decode(uri: &str, windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let local = rest.strip_prefix("//localhost").or_else(|| rest.strip_prefix("//"));
    let path = local.filter(|path| path.starts_with('/') || has_drive(path)).unwrap_or(&rest);
    if !windows {
        return (path.starts_with('/') && !path.starts_with("//")).then(|| path.to_owned());
    }
    Some(path.strip_prefix('/').filter(|path| has_drive(path)).unwrap_or(path).replace('/', "\\"))
}

fn encode(path: &str, windows: bool) -> String {
    if !windows {
        return format!("file://{}", escape(path));
    }
    let path = path.replace('\\', "/").replacen("//?/UNC/", "//", 1).replacen("//?/", "", 1);
    if has_drive(&path) {
        format!("file:///{}{}", &path[..2], escape(&path[2..]))
    } else {
        format!("file:{}", escape(&path))
    }
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_editors_spelling_of_a_windows_path_is_read() {
        for uri in [
            "file:///c%3A/Sid%20Meier%27s/Zo%C3%AB/a.xml",
            "file:///c%3a/Sid%20Meier's/Zo%c3%ab/a.xml",
            "file:///c:/Sid Meier's/Zoë/a.xml",
            "file://c:/Sid%20Meier's/Zoë/a.xml",
            "FILE:/c:/Sid%20Meier's/Zoë/a.xml",
            "file://localhost/c:/Sid%20Meier's%5CZoë/a.xml",
        ] {
            assert_eq!(decode(uri, true).as_deref(), Some(r"c:\Sid Meier's\Zoë\a.xml"), "{uri}");
        }
    }

    #[test]
    fn paths_come_back_from_their_uris() {
        for (path, windows, uri) in [
            (r"C:\Sid Meier's\100% #1\é.xml", true, "file:///C:/Sid%20Meier%27s/100%25%20%231/%C3%A9.xml"),
            (r"\\server\share\a.xml", true, "file://server/share/a.xml"),
            (r"/home/a b/c\d?.xml", false, "file:///home/a%20b/c%5Cd%3F.xml"),
        ] {
            assert_eq!((encode(path, windows).as_str(), decode(uri, windows).as_deref()), (uri, Some(path)));
        }
        assert_eq!(encode(r"\\?\C:\a", true), "file:///C:/a");
        assert_eq!(encode(r"\\?\UNC\server\a", true), "file://server/a");
        assert_eq!([decode("untitled:1", false), decode("file://server/a", false)], [None, None]);
    }
}
