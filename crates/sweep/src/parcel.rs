//! Values and folders as bytes, to be sent to another machine.

use std::path::Path;

use passerby_record::folder::{unreadable, unwritable};
use passerby_record::is_plain;
use passerby_source::Problem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use twox_hash::XxHash64;

/// Another release may give other results, so it is also the version of the format.
pub(crate) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// Files by their paths within a folder, with `/` between the parts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Bundle(pub Vec<(String, ByteBuf)>);

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    ciborium::into_writer(value, &mut bytes).expect("memory can be written");
    bytes
}

/// The release and the value as CBOR, and then a checksum.
pub(crate) fn pack(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = encode(&RELEASE);
    bytes.append(&mut encode(value));
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// `what` names the parcel in errors.
pub(crate) fn unpack<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T, Problem> {
    let damaged = || Problem::new(format!("these bytes are not {what}, or are damaged"));
    let whole = bytes.split_last_chunk().filter(|(rest, sum)| **sum == XxHash64::oneshot(0, rest).to_le_bytes());
    let mut rest = whole.ok_or_else(damaged)?.0;
    let release: String = ciborium::from_reader(&mut rest).map_err(|_| damaged())?;
    if release != RELEASE {
        return Err(Problem::new(format!("this is {what} from Passerby {release}, and this is Passerby {RELEASE}"))
            .hint("install the same release on every machine"));
    }
    ciborium::from_reader(rest).map_err(|_| damaged())
}

impl Bundle {
    pub fn read(folder: &Path) -> Result<Self, Problem> {
        let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(within) = folders.pop() {
            let failed = |error| unreadable(&folder.join(&within), &error);
            for entry in std::fs::read_dir(folder.join(&within)).map_err(failed)? {
                let entry = entry.map_err(failed)?;
                let name = format!("{within}{}", entry.file_name().to_string_lossy());
                if entry.file_type().map_err(failed)?.is_dir() {
                    folders.push(name + "/");
                } else {
                    files.push((name, std::fs::read(entry.path()).map_err(failed)?.into()));
                }
            }
        }
        Ok(Self(files))
    }

    pub fn write(&self, folder: &Path) -> Result<(), Problem> {
        self.0.iter().try_for_each(|(name, bytes)| {
            if !is_plain(name) {
                return Err(Problem::new(format!("the path `{name}` leads out of its folder")));
            }
            let path = folder.join(name);
            std::fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| std::fs::write(&path, bytes))
                .map_err(|error| unwritable(&path, error))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damage_and_paths_that_lead_out_are_refused() {
        let mut bytes = pack(&"text");
        assert_eq!(unpack::<String>(&bytes, "a job").unwrap(), "text");
        bytes[8] ^= 1;
        assert!(unpack::<String>(&bytes, "a job").is_err() && unpack::<String>(&[], "a job").is_err());

        let folder = tempfile::tempdir().unwrap();
        assert!(Bundle(vec![("../out".into(), ByteBuf::new())]).write(&folder.path().join("in")).is_err());
        assert!(!folder.path().join("out").exists());
    }
}
