//! A recorded run packed into the page.

use serde::Serialize;

use crate::page::{self, deflate, json};
use crate::{DensityLayer, DensityMap, Likeness, Measure};

/// More than the tags round the three parts of the data, with their padding.
const WRAPPING_BYTES: usize = 256;
/// Stories are packed in blocks of about this much JSON, and the page unpacks a block when someone in it is opened.
const STORY_BLOCK_BYTES: usize = 128 << 10;

/// All but the motion and the stories. Positions are metres from `origin`, and times are seconds.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scene {
    pub title: String,
    /// In the plan's own metres.
    pub origin: [f64; 2],
    pub start: f64,
    pub end: f64,
    pub levels: Vec<Level>,
    pub places: Vec<Place>,
    pub people: Vec<Person>,
    /// One for each of the people.
    pub likenesses: Vec<Likeness>,
    pub objects: Vec<crate::Object>,
    pub looks: Vec<Look>,
    /// In time order.
    pub happenings: Vec<Happening>,
    /// In time order.
    pub speech: Vec<Speech>,
    pub measures: Vec<Measure>,
    /// Rising.
    pub plot_times: Vec<f32>,
    /// One for each level.
    pub density_maps: Vec<DensityMap>,
    pub density_layers: Vec<DensityLayer>,
    /// Sentences on what was left out to make the page fit.
    pub thinning: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Level {
    pub name: String,
    pub elevation: f64,
    /// Outlines and holes alike, filled by the even-odd rule.
    pub rings: Vec<Vec<[f32; 2]>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub name: String,
    pub kind: String,
    pub level: usize,
    pub rings: Vec<Vec<[f32; 2]>>,
    /// The middle line of a flight.
    pub course: Vec<[f32; 2]>,
    /// When a door shuts, opens, shuts again and so on.
    pub turns_at: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Person {
    pub name: String,
    pub role: String,
    /// The length of their part of [`Replay::tracks`].
    pub track_bytes: usize,
}

/// The part of a pose that changes in steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Look {
    /// Past the scene's levels if they are on one that the page does not have.
    pub level: u16,
    pub posture: String,
    pub activity: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Happening {
    pub time: f64,
    pub text: String,
    /// Whether it is the start of an event, as opposed to what followed from one.
    pub major: bool,
    /// A name.
    pub person: String,
    pub level: u16,
    pub position: [f32; 2],
}

#[derive(Clone, Debug, Serialize)]
pub struct Speech {
    pub time: f64,
    /// A name.
    pub person: String,
    pub words: String,
}

/// The stories of the first people of a [`Scene`], in the same order, packed until a budget is spent.
#[derive(Debug, Default)]
pub struct Stories {
    budget: usize,
    packed: Vec<u8>,
    blocks: Vec<StoryBlock>,
    /// The block being filled: a line of JSON for each person.
    open: Vec<u8>,
    open_people: usize,
    full: bool,
}

#[derive(Debug, Serialize)]
struct StoryBlock {
    people: usize,
    bytes: usize,
}

impl Stories {
    pub fn within(budget_bytes: usize) -> Self {
        Self { budget: budget_bytes, ..Self::default() }
    }

    /// Adds the next person's story. Returns whether there is room for more.
    pub fn push(&mut self, story: &impl Serialize) -> bool {
        self.open.extend(json(story));
        self.open.push(b'\n');
        self.open_people += 1;
        if self.open.len() >= STORY_BLOCK_BYTES {
            self.close_block();
        }
        !self.full
    }

    fn close_block(&mut self) {
        let block = deflate(&std::mem::take(&mut self.open));
        let people = std::mem::take(&mut self.open_people);
        self.full |= self.packed.len() + block.len() > self.budget;
        if !self.full && people > 0 {
            self.blocks.push(StoryBlock { people, bytes: block.len() });
            self.packed.extend(block);
        }
    }

    /// Packs the last stories, and returns how many fitted in all.
    pub fn finish(&mut self) -> usize {
        self.close_block();
        self.blocks.iter().map(|block| block.people).sum()
    }
}

#[derive(Debug)]
pub struct Replay {
    pub scene: Scene,
    /// Each person's finished [`Track`](crate::Track), one after another.
    pub tracks: Vec<u8>,
    pub stories: Stories,
}

impl Scene {
    /// The bytes that it takes out of [`Replay::room`].
    pub fn packed_size(&self) -> usize {
        deflate(&json(self)).len()
    }
}

impl Replay {
    /// How many bytes of scene, tracks and stories a page of `page_bytes` holds.
    pub fn room(page_bytes: usize) -> usize {
        page_bytes.saturating_sub(page::bare_bytes() + WRAPPING_BYTES) / 4 * 3
    }

    pub fn html(&self) -> String {
        #[derive(Serialize)]
        struct Header<'a> {
            #[serde(flatten)]
            scene: &'a Scene,
            story_blocks: &'a [StoryBlock],
        }
        let header = deflate(&json(&Header { scene: &self.scene, story_blocks: &self.stories.blocks }));
        page::with(&[("scene", &header), ("tracks", &deflate(&self.tracks)), ("stories", &self.stories.packed)])
    }
}
