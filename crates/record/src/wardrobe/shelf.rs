//! Finding the files that a scene's bodies need, and copying them so that they are found again.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use passerby_motion::Asset;
use passerby_source::{Problem, Source};

use crate::run::is_plain;

/// Holds the copies of files from outside the scene's folder.
const ATTACHED: &str = "attached";

/// Files by their paths from one folder. Each is read once.
#[derive(Default)]
pub(super) struct Shelf {
    folder: PathBuf,
    assets: IndexMap<(String, Option<String>), Asset>,
    texts: IndexMap<String, Source>,
}

/// Where a copy of the file at `path` goes, below the folder of a copy of the scene.
fn copy_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    let parts = || path.split('/').filter(|&part| part != ".");
    let tidy = parts().collect::<Vec<_>>().join("/");
    if is_plain(&tidy) {
        return tidy;
    }
    let renamed = parts().map(|part| match part {
        "" => "_root".into(),
        ".." => "_up".into(),
        part => part.replace([':', '\0'], "_"),
    });
    [ATTACHED.to_owned()].into_iter().chain(renamed).collect::<Vec<_>>().join("/")
}

impl Shelf {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), assets: IndexMap::new(), texts: IndexMap::new() }
    }

    fn locate(&self, path: &str) -> PathBuf {
        Some(self.folder.join(copy_path(path))).filter(|copy| copy.exists()).unwrap_or_else(|| self.folder.join(path))
    }

    pub fn text(&mut self, path: &str) -> Result<Source, Problem> {
        let source = Source::read(self.locate(path))?;
        self.texts.insert(path.to_owned(), source.clone());
        Ok(source)
    }

    pub fn asset(&mut self, path: &str, mapping: Option<String>) -> Result<&Asset, Problem> {
        let key = (path.to_owned(), mapping);
        if !self.assets.contains_key(&key) {
            let mapping = key.1.as_deref().map(|mapping| self.locate(mapping));
            self.assets.insert(key.clone(), Asset::open(&self.locate(path), mapping.as_deref())?);
        }
        Ok(&self.assets[&key])
    }

    pub fn sources(&self) -> impl Iterator<Item = &Path> {
        self.assets.values().map(|asset| Path::new(&asset.name))
    }

    pub fn copies(&self) -> IndexMap<PathBuf, &[u8]> {
        let texts = self.texts.iter().map(|(path, source)| (copy_path(path).into(), source.text().as_bytes()));
        let assets = self.assets.iter().flat_map(|((path, mapping), asset)| {
            let copy = PathBuf::from(copy_path(path));
            let mapping = mapping.as_deref().map_or_else(|| Asset::mapping_path(&copy), |path| copy_path(path).into());
            [(copy, &asset.bytes[..])].into_iter().chain(asset.mapping.text().map(|text| (mapping, text.as_bytes())))
        });
        texts.chain(assets).collect()
    }
}
