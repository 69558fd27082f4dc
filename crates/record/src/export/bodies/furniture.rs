//! Plain stand-ins for objects. An object has only a kind and a footprint, so heights and colours are ours.

use passerby_motion::{Colour, Load, Solid, Vec2, Vec3, seed_of};

use crate::staging::Kind;

const WOOD: Colour = Colour(0xb08558);
const IRON: Colour = Colour(0x4a4e55);
const GLASS: Colour = Colour(0x27404f);
const PALE: Colour = Colour(0xe8e4da);
const PAINTS: [u32; 6] = [0xb5483c, 0x3d6fa3, 0x4f8a5f, 0xc9973a, 0x7a5c99, 0x3f8a8a];
/// Metres.
const SEAT: f32 = 0.45;
const TABLE: f32 = 0.75;
const COUNTER: f32 = 0.98;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Look {
    Bag,
    Ticket,
    Drink,
    Food,
    Item,
    Table,
    Seat,
    Handle,
    Door,
    Machine,
    Counter,
    Stage,
    Vehicle,
    Event,
    Block,
}

/// A kind looks like the nearest of these in its lineage.
const LOOKS: [(&str, Look); 14] = [
    ("bag", Look::Bag),
    ("ticket", Look::Ticket),
    ("drink", Look::Drink),
    ("food", Look::Food),
    ("item", Look::Item),
    ("table", Look::Table),
    ("seat", Look::Seat),
    ("handle", Look::Handle),
    ("door", Look::Door),
    ("vending_machine", Look::Machine),
    ("seller", Look::Counter),
    ("stage", Look::Stage),
    ("vehicle", Look::Vehicle),
    ("event", Look::Event),
];

#[derive(Clone, Debug)]
pub(crate) struct Form {
    look: Look,
    pub kind: String,
    /// Depth and width.
    pub size: Vec2,
    pub grasp: Vec3,
}

impl Form {
    pub fn new(kind: &Kind, size: [f32; 2]) -> Self {
        let look = kind
            .lineage
            .iter()
            .find_map(|name| LOOKS.iter().find(|look| look.0 == name))
            .map_or(Look::Block, |look| look.1);
        Self {
            look,
            kind: kind.lineage.first().cloned().unwrap_or_default(),
            size: size.into(),
            grasp: kind.grasp.into(),
        }
    }

    pub fn is_portable(&self) -> bool {
        self.look as u8 <= Look::Item as u8
    }

    pub fn is_door(&self) -> bool {
        self.look == Look::Door
    }

    pub fn is_handle(&self) -> bool {
        self.look == Look::Handle
    }

    /// How far its foot is below the hand that holds it.
    pub fn hang(&self) -> f32 {
        match self.look {
            Look::Bag => self.grasp.z.clamp(0.2, 0.62),
            Look::Ticket => 0.02,
            Look::Food => 0.03,
            Look::Drink => 0.06,
            _ => self.grasp.z.clamp(0.05, (0.6 * self.size.max_element()).max(0.05)),
        }
    }

    pub fn load(&self) -> Load {
        if self.hang() > 0.3 { Load::Hanging } else { Load::InFront }
    }

    /// The height at which things can be put on it.
    pub fn top(&self) -> Option<f32> {
        [(Look::Table, TABLE), (Look::Seat, SEAT), (Look::Counter, COUNTER)]
            .into_iter()
            .find(|it| it.0 == self.look)
            .map(|it| it.1)
    }

    pub fn seat(&self) -> f32 {
        self.top().unwrap_or(SEAT).min(TABLE)
    }

    /// It stands on the origin, and faces +x.
    pub fn solid(&self) -> Solid {
        let (mut solid, [x, y], hang) = (Solid::default(), (0.5 * self.size).to_array(), self.hang());
        let paint = Colour(PAINTS[(seed_of(&self.kind) % PAINTS.len() as u64) as usize]);
        // Between two heights, and so far each way from the middle.
        let mut block = |[ahead, left]: [f32; 2], [deep, wide]: [f32; 2], [bottom, top]: [f32; 2], colour: Colour| {
            solid.cuboid([ahead - deep, left - wide, bottom], [ahead + deep, left + wide, top], colour);
        };
        let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
            .map(|[ahead, left]| [ahead * (x - 0.05), left * (y - 0.07)]);
        match self.look {
            Look::Bag => {
                block([0.0; 2], [0.7 * x, 0.9 * y], [0.0, hang - 0.09], paint);
                block([0.0; 2], [0.012, 0.07], [hang - 0.012, hang + 0.012], IRON);
                [-0.07, 0.07].into_iter().for_each(|left| block([0.0, left], [0.01; 2], [hang - 0.09, hang], IRON));
            }
            Look::Ticket => block([0.03, 0.0], [0.045, 0.002], [0.0, 0.055], PALE),
            Look::Food => block([0.0; 2], [0.3 * x, 0.3 * y], [0.0, 0.1], Colour(0xd9a441)),
            Look::Drink => solid.cylinder(Vec3::ZERO, 0.032, 0.13, PALE),
            Look::Item => block([0.0; 2], [0.7 * x, 0.7 * y], [0.0, 1.2 * hang], paint),
            Look::Table | Look::Seat => {
                let top = self.seat();
                block([0.0; 2], [x, y], [top - 0.05, top], WOOD);
                corners.into_iter().for_each(|corner| block(corner, [0.025; 2], [0.0, top - 0.05], IRON));
                if self.look == Look::Seat {
                    block([0.02 - x, 0.0], [0.02, y], [0.58, 0.88], WOOD);
                    corners[2..]
                        .iter()
                        .for_each(|&[_, left]| block([-0.01 - x, left], [0.012, 0.025], [0.4, 0.85], IRON));
                }
            }
            Look::Handle => block([0.0; 2], [x, 0.025], [self.grasp.z - 0.025, self.grasp.z + 0.025], IRON),
            Look::Door => {
                block([0.0; 2], [0.025, y], [0.01, 2.1], WOOD);
                block([0.0, 0.35_f32.min(y - 0.05)], [0.08, 0.025], [0.975, 1.025], IRON);
            }
            Look::Machine => {
                block([0.0; 2], [x, y], [0.0, 1.85], paint);
                block([x, 0.2 * y], [0.01, 0.65 * y], [0.6, 1.7], GLASS);
                block([x, -0.72 * y], [0.01, 0.15 * y], [0.95, 1.35], PALE);
            }
            Look::Counter => {
                block([0.0; 2], [0.9 * x, y], [0.0, COUNTER - 0.04], paint);
                block([0.0; 2], [x, y], [COUNTER - 0.04, COUNTER], WOOD);
                block([0.02 - x, 0.0], [0.02, y], [COUNTER, 2.1], GLASS);
            }
            Look::Stage => block([0.0; 2], [x, y], [0.0, 0.008], paint),
            Look::Vehicle => {
                block([0.0; 2], [x, y], [0.1, 3.0], Colour(0xaab2ba));
                block([0.0; 2], [x - 0.6, y + 0.01], [1.3, 2.2], GLASS);
                block([0.0; 2], [x + 0.01, y + 0.01], [0.7, 1.0], paint);
            }
            Look::Event => solid.cylinder(Vec3::ZERO, 0.4, 0.01, Colour(0xe8703a)),
            Look::Block => block([0.0; 2], [x, y], [0.0, self.grasp.z.max(0.1)], paint),
        }
        solid
    }
}
