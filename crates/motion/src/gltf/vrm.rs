//! What VRM 0, VRM 1 and VRM Animation say of a character's bones and face.

use serde_json::Value;

use super::schema::Root;
use super::{Refusal, item};
use crate::EXPRESSIONS;
use crate::model::{Binding, Mesh};

/// For each of the [`EXPRESSIONS`]: its name in VRM 0, and those of the ARKit shapes that come nearest.
const OTHER_NAMES: [(&str, &[&str]); EXPRESSIONS.len()] = [
    ("blink", &["eyeblinkleft", "eyeblinkright"]),
    ("joy", &["mouthsmileleft", "mouthsmileright"]),
    ("angry", &["browdownleft", "browdownright"]),
    ("sorrow", &["mouthfrownleft", "mouthfrownright", "browinnerup"]),
    ("surprised", &["eyewideleft", "eyewideright"]),
    ("a", &["jawopen"]),
    ("u", &["mouthfunnel"]),
];

fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub(super) fn humanoid(root: &Root) -> Result<Vec<(String, usize)>, Refusal> {
    let bones = |extension: &str| &root.extensions[extension]["humanoid"]["humanBones"];
    let newer = ["VRMC_vrm", "VRMC_vrm_animation"].into_iter().filter_map(|name| bones(name).as_object()).flatten();
    let older = list(bones("VRM")).filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    let named = newer.map(|(name, bone)| (name.as_str(), bone)).chain(older);
    let placed = named.filter_map(|(name, bone)| Some((name.to_owned(), index(&bone["node"])?)));
    placed.map(|(name, node)| item(&root.nodes, node, "node").map(|_| (name, node))).collect()
}

pub(super) fn credit(root: &Root) -> Option<String> {
    let (newer, older) = (&root.extensions["VRMC_vrm"]["meta"], &root.extensions["VRM"]["meta"]);
    let authors: Vec<&str> = list(&newer["authors"]).chain([&older["author"]]).filter_map(Value::as_str).collect();
    (!authors.is_empty()).then(|| authors.join(", "))
}

/// By VRM's own lists if there are any, and otherwise by the names of the morph targets.
pub(super) fn bindings(root: &Root, meshes: &[Mesh]) -> Vec<Binding> {
    let mut bindings = Vec::new();
    for (expression, (name, (older_name, _))) in EXPRESSIONS.into_iter().zip(OTHER_NAMES).enumerate() {
        let mut bind = |mesh: Option<usize>, bind: &Value, whole: f64| {
            let (mesh, target) = (mesh?, index(&bind["index"])?);
            meshes.get(mesh)?.targets.get(target)?;
            let weight = (bind["weight"].as_f64()? / whole).clamp(0.0, 1.0) as f32;
            bindings.push(Binding { expression, mesh, target, weight });
            Some(())
        };
        for newer in list(&root.extensions["VRMC_vrm"]["expressions"]["preset"][name]["morphTargetBinds"]) {
            bind(index(&newer["node"]).and_then(|node| root.nodes.get(node)?.mesh), newer, 1.0);
        }
        let groups = list(&root.extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]);
        for older in groups.filter(|group| group["presetName"] == older_name).flat_map(|group| list(&group["binds"])) {
            bind(index(&older["mesh"]), older, 100.0);
        }
    }
    if !bindings.is_empty() {
        return bindings;
    }
    for (mesh, Mesh { targets, .. }) in meshes.iter().enumerate() {
        for (target, (name, _)) in targets.iter().enumerate() {
            let name = name.to_lowercase();
            let fits = |&at: &usize| EXPRESSIONS[at] == name || OTHER_NAMES[at].1.contains(&name.as_str());
            bindings.extend((0..EXPRESSIONS.len()).find(fits).map(|expression| Binding {
                expression,
                mesh,
                target,
                weight: 1.0,
            }));
        }
    }
    bindings
}
