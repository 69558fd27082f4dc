//! From BVH to a [`Model`] with no mesh and one animation.

use std::sync::Arc;

use glam::{Quat, Vec3};
use passerby_source::{Problem, Source};

use crate::model::{Channel, Property};
use crate::{Animation, Model, Node, Transform, Tree};

/// Lengths and angles beyond this are no measurements.
const LARGEST: f32 = 1e9;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Position(usize),
    Rotation(usize),
    Scale,
}

struct Words<'a> {
    source: &'a Source,
    rest: &'a str,
    /// Where the last word began.
    at: usize,
}

impl<'a> Words<'a> {
    /// Up to the first character that `ends` it, and empty at the end of the file.
    fn until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let rest =
            self.rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\0' || letter == '\x1a');
        if !rest.is_empty() {
            self.at = self.source.text().len() - rest.len();
        }
        let length = if rest.starts_with(['{', '}', ':']) { 1 } else { rest.find(ends).unwrap_or(rest.len()) };
        self.rest = &rest[length..];
        &rest[..length]
    }

    fn word(&mut self) -> &'a str {
        self.until(|letter| letter.is_whitespace() || matches!(letter, '{' | '}' | ':' | '\0' | '\x1a'))
    }

    fn problem(&self, cause: impl Into<String>) -> Problem {
        self.source.problem(self.at..self.at, cause)
    }

    fn unexpected(&self, expected: &str, found: &str) -> Problem {
        match found {
            "" => self.problem(format!("the file ends where {expected} should be")),
            _ => {
                self.problem(format!("expected {expected}, and found `{}`", found.chars().take(40).collect::<String>()))
            }
        }
    }

    fn expect(&mut self, keywords: &[&str]) -> Result<(), Problem> {
        keywords.iter().try_for_each(|keyword| match self.word() {
            word if word.eq_ignore_ascii_case(keyword) => Ok(()),
            word => Err(self.unexpected(&format!("`{keyword}`"), word)),
        })
    }

    fn parse(&self, word: &str) -> Result<f32, Problem> {
        let number = word.parse().ok().filter(|number: &f32| number.abs() <= LARGEST);
        let hint = if word.contains(',') { "numbers have a decimal point, and spaces between them" } else { "" };
        number.ok_or_else(|| self.unexpected("a number", word).hint(hint))
    }

    fn number(&mut self) -> Result<f32, Problem> {
        let word = self.word();
        self.parse(word)
    }

    fn count(&mut self) -> Result<usize, Problem> {
        let word = self.word();
        word.parse().map_err(|_| self.unexpected("a count", word))
    }

    fn column(&mut self) -> Result<Column, Problem> {
        let word = self.word();
        let lower = word.to_ascii_lowercase();
        let axis = ["x", "y", "z"].iter().enumerate().find_map(|(axis, name)| Some((axis, lower.strip_prefix(name)?)));
        match axis {
            Some((axis, "position")) => Ok(Column::Position(axis)),
            Some((axis, "rotation")) => Ok(Column::Rotation(axis)),
            Some((_, "scale")) => Ok(Column::Scale),
            _ => Err(self.unexpected("a channel such as `Xrotation`", word)),
        }
    }

    /// Each node with its columns.
    fn hierarchy(&mut self) -> Result<Vec<(Node, Vec<Column>)>, Problem> {
        self.expect(&["HIERARCHY"])?;
        let (mut nodes, mut open) = (Vec::<(Node, Vec<Column>)>::new(), None::<usize>);
        loop {
            let word = self.word();
            match (word.to_ascii_uppercase().as_str(), open) {
                (keyword @ "ROOT", None) | (keyword @ ("JOINT" | "END"), Some(_)) => {
                    // Names may hold spaces and colons.
                    let name = self.until(|letter| matches!(letter, '\n' | '\r' | '{')).trim();
                    let name = match open.filter(|_| keyword == "END") {
                        Some(parent) => format!("{} end", nodes[parent].0.name.chars().take(100).collect::<String>()),
                        None => name.to_owned(),
                    };
                    self.expect(&["{"])?;
                    nodes.push((Node { name, parent: open, rest: Transform::at(Vec3::ZERO) }, Vec::new()));
                    open = Some(nodes.len() - 1);
                }
                ("OFFSET", Some(node)) => {
                    nodes[node].0.rest.translation = Vec3::new(self.number()?, self.number()?, self.number()?)
                }
                ("CHANNELS", Some(node)) => {
                    nodes[node].1 = (0..self.count()?).map(|_| self.column()).collect::<Result<_, _>>()?
                }
                ("}", Some(node)) => open = nodes[node].0.parent,
                ("MOTION", None) if !nodes.is_empty() => return Ok(nodes),
                (_, None) => return Err(self.unexpected(if nodes.is_empty() { "`ROOT`" } else { "`MOTION`" }, word)),
                (_, Some(_)) => return Err(self.unexpected("`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`", word)),
            }
        }
    }

    /// The seconds of a frame, and all the numbers. Each frame is a line.
    fn motion(&mut self, columns: usize) -> Result<(f32, Vec<f32>), Problem> {
        self.expect(&["Frames", ":"])?;
        let frames = self.count()?;
        self.expect(&["Frame", "Time", ":"])?;
        let seconds = self.number()?;
        if !(1e-4..=60.0).contains(&seconds) || columns == 0 {
            return Err(self.problem("a frame must have channels, and last from 0.0001 to 60 seconds"));
        }
        let mut numbers = Vec::new();
        while let line = self.until(|letter| matches!(letter, '\n' | '\r' | '\0' | '\x1a'))
            && !line.is_empty()
        {
            let before = numbers.len();
            for word in line.split_whitespace() {
                numbers.push(self.parse(word)?);
            }
            if numbers.len() - before != columns {
                return Err(self.problem(format!(
                    "this frame has {} numbers, and there are {columns} channels",
                    numbers.len() - before
                )));
            }
        }
        match numbers.len() / columns {
            found if found < frames => Err(self.problem(format!("the file ends after {found} of its {frames} frames"))),
            _ => Ok((seconds, numbers)),
        }
    }
}

pub(crate) fn read(source: &Source) -> Result<Model, Problem> {
    let mut words = Words { source, rest: source.text(), at: 0 };
    let nodes = words.hierarchy()?;
    let columns = nodes.iter().map(|node| node.1.len()).sum();
    let (seconds, numbers) = words.motion(columns)?;
    let times: Arc<[f32]> = (0..numbers.len() / columns).map(|frame| frame as f32 * seconds).collect();

    let (mut channels, mut first) = (Vec::new(), 0);
    for (number, (node, own)) in nodes.iter().enumerate().filter(|node| !node.1.1.is_empty() && !times.is_empty()) {
        let (mut places, mut turns) = (Vec::new(), Vec::new());
        for frame in numbers.chunks(columns) {
            // A position stands in place of the offset, and rotations nest in the order listed.
            let (mut place, mut turn) = (node.rest.translation, Quat::IDENTITY);
            for (column, &value) in own.iter().zip(&frame[first..]) {
                match *column {
                    Column::Position(axis) => place[axis] = value,
                    Column::Rotation(axis) => turn *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
                    Column::Scale => {}
                }
            }
            places.extend(place.to_array());
            turns.extend(turn.to_array());
        }
        let channel = |property, values| Channel {
            node: number,
            property,
            times: times.clone(),
            values,
            stepped: false,
            cubic: false,
        };
        channels.push(channel(Property::Rotation, turns));
        if own.iter().any(|column| matches!(column, Column::Position(_))) {
            channels.push(channel(Property::Translation, places));
        }
        first += own.len();
    }
    let animations = (!channels.is_empty()).then(|| Animation { name: String::new(), channels }).into_iter().collect();
    let tree = Tree::new(nodes.into_iter().map(|node| node.0).collect()).unwrap_or_default();
    Ok(Model { tree, animations, ..Model::default() })
}
