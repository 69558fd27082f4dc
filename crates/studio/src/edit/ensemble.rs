//! Giving someone an ensemble, and switching an imitator's rules.

use passerby_sim::{STARTER_ENSEMBLE, Scene};
use passerby_source::Problem;
use toml_edit::{Array, InlineTable, Item, TableLike};

use super::{number, parse, printed, push_item, set};
use crate::project::Project;

/// What the starter's ensemble, and so its file, is called.
const STARTER: &str = "pastime";

/// With no `ensemble`, the starter is copied into the project and given.
pub fn give(project: &mut Project, scene: &Scene, who: &str, ensemble: Option<&str>) -> Result<(), Problem> {
    let before = project.text(&project.scene_file).ok_or_else(|| Problem::new("there is no scene"))?;
    let (mut document, mut texts) = (parse(&project.scene_file, &before)?, Vec::new());
    let name = ensemble.unwrap_or(STARTER);
    if ensemble.is_some() || scene.ensemble_names().any(|known| known == STARTER) {
        scene.training(name)?;
    } else {
        let mut paths = [format!("{STARTER}.toml")].into_iter().chain((2..).map(|it| format!("{STARTER}-{it}.toml")));
        let path = paths.find(|path| project.check(path).is_err() || project.text(path).is_none()).unwrap_or_default();
        let library = document.entry("library").or_insert(Item::Value(Array::new().into())).as_array_mut();
        library.ok_or_else(|| Problem::new("the scene's `library` must be a list"))?.push(&path);
        texts.push((path, STARTER_ENSEMBLE.to_owned()));
    }
    push_item(&mut document, "ensemble", InlineTable::from_iter([("name", name), ("who", who)]));
    texts.push((project.scene_file.clone(), printed(&document, &before)));
    project.change(texts)
}

/// `shares` are those of `starvation` and `feedback`.
pub fn set_rules(
    project: &mut Project,
    scene: &Scene,
    [ensemble, model]: [&str; 2],
    survive: bool,
    shares: [f64; 2],
) -> Result<(), Problem> {
    let training = scene.training(ensemble)?;
    let imitator = training.imitators().find(|imitator| imitator.model == model);
    let mut rules = imitator.ok_or_else(|| Problem::new(format!("`{model}` is no imitator")))?.rules;
    [rules.starvation, rules.feedback] = shares.map(|share| share as f32);
    rules.check()?;

    let path = training.file();
    project.check(path)?;
    let lost = || Problem::in_file(path, format!("no longer has the model `{model}`"));
    let before = project.text(path).ok_or_else(lost)?;
    let mut document = parse(path, &before)?;
    let keys =
        ["ensemble", ensemble].into_iter().chain(training.lineage(model)?.into_iter().flat_map(|it| ["model", it]));
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for key in keys {
        table = table.get_mut(key).and_then(Item::as_table_like_mut).ok_or_else(lost)?;
    }
    let rules = table.entry("rules").or_insert(Item::Value(InlineTable::new().into()));
    let rules = rules.as_table_like_mut().ok_or_else(lost)?;
    set(rules, "survive", survive);
    ["starvation", "feedback"].into_iter().zip(shares).for_each(|(key, share)| set(rules, key, number(share)));
    project.change(vec![(path.to_owned(), printed(&document, &before))])
}
