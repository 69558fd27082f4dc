//! What the fuzz targets require of any text.

pub mod authoring;
pub mod bodies;
pub mod learning;
pub mod scenes;

use passerby_belief::{Case, Cases, FitOptions, Format, Network};
use passerby_drawing::{Drawing, Mapping, Site};
use passerby_source::Source;
use passerby_space::{Shape, Surface};

/// Larger networks are only read, to keep the fuzzer fast.
const MOST_ENTRIES: usize = 2000;
/// Likewise, a floor is cut into triangles only if it is this small, in metres from its first point.
const WIDEST_MESHED: f64 = 40.0;

/// The text is refused, or it gives a network that can be asked, drawn, and written in a form that reads back.
pub fn network(text: &str, format: Format) {
    let Ok(network) = Network::read_as(&Source::new("fuzzed", text), format) else { return };
    let entries = network.nodes().iter().map(|node| node.probabilities().len() + node.utilities().len());
    if entries.sum::<usize>() > MOST_ENTRIES {
        return;
    }
    let _ = network.check_expectations();
    if let Ok(answer) = network.query(&Case::default()) {
        for belief in network.ids().filter_map(|id| answer.belief(id)) {
            assert!((belief.iter().sum::<f64>() - 1.0).abs() < 1e-9);
        }
        assert!(!answer.meu().is_some_and(f64::is_nan));
        assert!(!network.to_svg(&answer).is_empty() && !network.to_text(&answer).is_empty());
    }
    assert_eq!(Network::read_as(&Source::new("written", network.to_toml()), Format::Toml).as_ref(), Ok(&network));
    // Parameters at their defaults can add up to more than a utility may be.
    if network.parameters().is_empty() {
        let format = [Format::Bif, Format::XmlBif, Format::Xdsl, Format::Hugin][text.len() % 4];
        let Ok(written) = network.write(format) else { return };
        let copy = Network::read_as(&Source::new("written", written), format).expect("what is written can be read");
        for node in network.nodes() {
            let same = copy.node(copy.find(node.name()).expect("names are kept"));
            assert_eq!((same.states(), same.probabilities()), (node.states(), node.probabilities()));
        }
    }
}

/// The text is refused, or it gives cases that can be learnt from.
pub fn cases(text: &str) {
    static NETWORK: std::sync::LazyLock<Network> = std::sync::LazyLock::new(|| {
        let text = include_str!("../../crates/belief/tests/data/busker.toml");
        Network::read(&Source::new("busker.toml", text)).expect("the sample is valid")
    });
    let Ok(cases) = Cases::read(&Source::new("fuzzed.csv", text), &NETWORK) else { return };
    if let Ok(fit) = NETWORK.fit(&cases, FitOptions { max_iterations: 3, ..FitOptions::default() }) {
        assert!(fit.log_likelihood <= 1e-9);
    }
}

/// The text is refused, or it gives levels that can be joined, with floors that can be cut into triangles.
pub fn plan(text: &str, ending: &str) {
    let source = Source::new(format!("fuzzed.{ending}"), text);
    let mut floors = Vec::from_iter(Shape::read(&source));
    let Ok(drawing) = Drawing::read(&source) else { return };
    let mut site = Site::default();
    for storey in [None, Some(1.0), Some(0.5)] {
        let level = site.add_level(&[&drawing], &Mapping { storey, ..Mapping::default() }, storey.unwrap_or(0.0));
        floors.extend(level.map(|level| level.floor));
    }
    assert!(site.links().flights.iter().flat_map(|flight| flight.line.concat()).all(f64::is_finite));
    if let Some(floor) = floors.first() {
        let points = floor.outline().concat().concat();
        if points.iter().all(|point| (0..2).all(|axis| (point[axis] - points[0][axis]).abs() < WIDEST_MESHED)) {
            let _ = Surface::new(floor, 0.0);
        }
    }
}
