//! Edits that are not saved yet, undoing them, and saving them.

use passerby_source::{Problem, Problems, Source};

use super::Project;
use super::folder::{is_plain, outside};

const MOST_UNDONE: usize = 200;

pub(super) struct Draft {
    pub text: String,
    /// What the file held when the editing began; `None` if it was not there.
    base: Option<String>,
}

/// For each file that one edit changed, its path, and its text before and after.
pub(super) type Step = Vec<(String, Option<String>, Option<String>)>;

impl Project {
    /// What has been saved, or what a copy started with.
    fn saved_text(&self, path: &str) -> Option<String> {
        let source = match &self.copied {
            Some(copied) => copied.files().own().find(|file| file.0 == path).map(|file| file.1.clone()),
            None => Source::read_lossy(self.folder.path().join(path)).ok(),
        };
        source.map(|source| source.text().to_owned())
    }

    /// With any unsaved edits. `path` must be one that the scene names, or that [`check`](Self::check) has passed.
    pub fn text(&self, path: &str) -> Option<String> {
        self.drafts.get(path).map(|draft| draft.text.clone()).or_else(|| self.saved_text(path))
    }

    /// Refuses a path that leads out of the project.
    pub fn check(&self, path: &str) -> Result<(), Problem> {
        match self.copied {
            Some(_) => is_plain(path).then_some(()).ok_or_else(|| outside(path)),
            None => self.folder.resolve(path).map(|_| ()),
        }
    }

    fn put(&mut self, path: &str, text: Option<&String>) {
        let base = self.drafts.remove(path).map_or_else(|| self.saved_text(path), |draft| draft.base);
        if let Some(text) = text.filter(|&text| base.as_ref() != Some(text)) {
            self.drafts.insert(path.to_owned(), Draft { text: text.clone(), base });
        }
    }

    fn remember(&mut self, step: Step) {
        if !step.is_empty() {
            self.undone.clear();
            self.done.drain(..self.done.len().saturating_sub(MOST_UNDONE));
            self.done.push(step);
        }
    }

    /// Gives files new texts, as one step to undo.
    pub fn change(&mut self, texts: Vec<(String, String)>) -> Result<(), Problem> {
        texts.iter().try_for_each(|(path, _)| self.check(path))?;
        let mut step: Step =
            texts.into_iter().map(|(path, text)| (path.clone(), self.text(&path), Some(text))).collect();
        step.retain(|(_, before, after)| before != after);
        step.iter().for_each(|(path, _, after)| self.put(path, after.as_ref()));
        self.remember(step);
        Ok(())
    }

    /// Returns the step that would bring it back.
    fn reverse(&mut self, step: Option<Step>) -> Result<Step, Problem> {
        let step = step.ok_or_else(|| Problem::new("there is nothing to undo or redo"))?;
        if let Some((path, ..)) = step.iter().find(|(path, _, after)| after.is_some() && self.text(path) != *after) {
            return Err(Problem::in_file(path, "has been changed outside the studio since that edit"));
        }
        step.iter().for_each(|(path, before, _)| self.put(path, before.as_ref()));
        Ok(step.into_iter().map(|(path, before, after)| (path, after, before)).collect())
    }

    pub fn undo(&mut self) -> Result<(), Problem> {
        let back = self.reverse(self.done.last().cloned())?;
        self.done.pop();
        self.undone.push(back);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), Problem> {
        let back = self.reverse(self.undone.last().cloned())?;
        self.undone.pop();
        self.done.push(back);
        Ok(())
    }

    /// The files that have unsaved edits and have also changed outside.
    pub(super) fn conflicts(&self) -> Vec<&str> {
        let has_changed = |path: &str, draft: &Draft| {
            let now = self.saved_text(path);
            now != draft.base && now.as_ref() != Some(&draft.text)
        };
        self.drafts.iter().filter(|(path, draft)| has_changed(path, draft)).map(|(path, _)| path.as_str()).collect()
    }

    /// Gives up the unsaved edits of the files that have changed outside. It can be undone.
    pub fn discard(&mut self) {
        let paths: Vec<String> = self.conflicts().into_iter().map(str::to_owned).collect();
        let step = paths.into_iter().map(|path| {
            let before = self.drafts.remove(&path).map(|draft| draft.text);
            (path.clone(), before, self.saved_text(&path))
        });
        let step = step.collect();
        self.remember(step);
    }

    /// Writes nothing if any of the files has changed outside.
    pub fn save(&mut self) -> Result<(), Problems> {
        let conflict = |path| Problem::in_file(path, "has been changed outside the studio, so nothing was saved");
        Problems(self.conflicts().into_iter().map(conflict).collect()).or(())?;
        if let Some(copied) = self.copied.clone() {
            copied.files().own().try_for_each(|(path, _)| self.check(path))?;
            let folder = self.folder.make_new(&format!("{}-copy", self.name))?;
            copied.files().own().try_for_each(|(path, source)| folder.write(path, source.text()))?;
            (self.folder, self.copied) = (folder, None);
        }
        // The scene goes last, so that it never names a file that is not there.
        let mut paths: Vec<String> = self.drafts.keys().cloned().collect();
        paths.sort_by_key(|path| *path == self.scene_file);
        for path in paths {
            self.folder.write(&path, &self.drafts[&path].text)?;
            self.drafts.remove(&path);
        }
        Ok(())
    }
}
