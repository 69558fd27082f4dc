//! Where a scene's files go below `inputs`, so that the stored scene finds them all there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use passerby_sim::Files;
use toml_edit::visit_mut::VisitMut;
use toml_edit::{DocumentMut, Formatted};

/// Starts the key of a file that the scene leads to. The rest is its path from the scene.
const BESIDE_SCENE: &str = "files/";
/// Holds a folder for each one outside the scene's own.
const ELSEWHERE: &str = "elsewhere";
/// Holds the true text of files in which paths had to be changed.
pub(super) const AS_WRITTEN: &str = "as-written";
pub(super) const INDEX: &str = "index.json";
/// Bytes, leaving room for the ending of a draft.
const LONGEST_NAME: usize = 240;

/// Whether a path stays below the folder on every system.
pub fn is_plain(path: &str) -> bool {
    path.split('/')
        .all(|part| !matches!(part, "" | "." | "..") && part.len() <= LONGEST_NAME && !part.contains(['\\', ':', '\0']))
}

/// The folder, with its last slash, and the name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}

/// Each file's key, and its path below `inputs`.
pub(super) struct Layout<'a>(BTreeMap<&'a str, String>);

impl<'a> Layout<'a> {
    /// A file that has to move keeps its name, since behaviours and networks are named after their files.
    pub fn new(files: &'a Files) -> Self {
        let mut taken = BTreeSet::from([INDEX.to_owned()]);
        let mut folders = indexmap::IndexSet::new();
        let place = |key: &'a str| {
            let given = key.strip_prefix(BESIDE_SCENE).unwrap_or(key);
            let is_reserved = given.split('/').next().is_some_and(|first| [ELSEWHERE, AS_WRITTEN].contains(&first));
            if is_plain(given) && !is_reserved && taken.insert(given.to_lowercase()) {
                return (key, given.to_owned());
            }
            let (folder, name) = split(key);
            let name =
                name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..].replace([':', '\0'], "_");
            let name = if is_plain(&name) { &name } else { "_" };
            let paths =
                (0..).map(|attempt| format!("{ELSEWHERE}/{}/{name}", folders.insert_full((folder, attempt)).0 + 1));
            (key, paths.into_iter().find(|path| taken.insert(path.to_lowercase())).unwrap_or_default())
        };
        Self(files.all().map(|(key, _)| key).map(place).collect())
    }

    pub fn path(&self, key: &str) -> &str {
        &self.0[key]
    }

    /// The text of a TOML file with the paths in it made to suit this layout; `None` if they do already.
    pub fn adapt(&self, key: &str, text: &str) -> Option<String> {
        let mut document: DocumentMut = key.to_lowercase().ends_with(".toml").then(|| text.parse().ok())??;
        let folder = split(key.strip_prefix(BESIDE_SCENE).unwrap_or(key)).0;
        let mut adapter = Adapter { layout: self, folder, new_folder: split(self.path(key)).0, changed: false };
        adapter.visit_document_mut(&mut document);
        adapter.changed.then(|| document.to_string())
    }
}

/// Takes any string that leads to one of the scene's files for a path, so that it needs no list of keys.
struct Adapter<'a> {
    layout: &'a Layout<'a>,
    folder: &'a str,
    new_folder: &'a str,
    changed: bool,
}

impl VisitMut for Adapter<'_> {
    fn visit_string_mut(&mut self, string: &mut Formatted<String>) {
        let key = format!("{BESIDE_SCENE}{}", Path::new(self.folder).join(string.value()).display());
        let Some(target) = self.layout.0.get(key.as_str()) else { return };
        let from_the_top = || "../".repeat(self.new_folder.matches('/').count()) + target;
        let path = target.strip_prefix(self.new_folder).map_or_else(from_the_top, str::to_owned);
        if path != *string.value() {
            let decor = string.decor().clone();
            *string = Formatted::new(path);
            *string.decor_mut() = decor;
            self.changed = true;
        }
    }
}
