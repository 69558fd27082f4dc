//! The numbers of the walking model that are fitted to measured crowds.

/// The defaults come from `cargo run --release -p passerby-sim --example experiments -- calibrate`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// The push from someone in contact, where the pull of the goal is 1.
    pub repulsion: f32,
    /// Its range beyond contact: metres, and as many more as are walked in these seconds.
    pub repulsion_range: f32,
    pub repulsion_seconds: f32,
    /// The share of it that comes from someone behind.
    pub repulsion_from_behind: f32,
    /// The push aside from someone who would pass within `miss` metres.
    pub sidestep: f32,
    pub miss: f32,
    /// The push to the right from an oncoming stream.
    pub keep_right: f32,
    /// The push from a wall in contact, and its range in metres.
    pub wall_push: f32,
    pub wall_range: f32,
    /// People a square metre ahead that would halve the speed: by a gentle rule for open crowds, and a steep one for queues.
    pub half_speed_density: f32,
    pub queue_density: f32,
    /// People a second for each metre of width in a queue, for each metre a second of free speed.
    pub queue_flow: f32,
    /// How much of that is lost as a passage narrows to nothing. Between near walls people queue, and in the open they push.
    pub orderliness: f32,
    /// Someone walks at full speed while their urge, times this, is at least 1.
    pub keenness: f32,
    /// How far ground behind walls is left out when the density is judged, from 0 to below 1.
    pub confinement: f32,
    /// Metres a second at which someone edges on into whoever is in the way.
    pub creep: f32,
    /// Metres over which the density ahead is sensed.
    pub density_range: f32,
    /// How far someone keeps up with those ahead when they move faster than the density allows, from 0 to 1.
    pub following: f32,
    /// How much those who come the other way slow someone, for the square of their density.
    pub oncoming: f32,
    /// The share of a queue's flow that an oncoming stream takes: from those who are going in where it comes out, and for each
    /// person a square metre by which the queue is packed.
    pub giving_way: f32,
    pub wedging: f32,
    /// The gap kept to whoever is in the way: metres between centres, and seconds.
    pub standing_gap: f32,
    pub time_gap: f32,
    /// Someone is in the way within this many metres to either side.
    pub in_the_way: f32,
    /// Seconds over which a change of urge, and a rise in speed, take effect.
    pub steering_lag: f32,
    pub acceleration_lag: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            repulsion: 6.55,
            repulsion_range: 0.15,
            repulsion_seconds: 0.6,
            repulsion_from_behind: 0.8,
            sidestep: 0.72,
            miss: 0.46,
            keep_right: 4.09,
            wall_push: 1.99,
            wall_range: 0.59,
            half_speed_density: 2.49,
            queue_density: 2.15,
            queue_flow: 1.06,
            orderliness: 1.31,
            keenness: 2.49,
            confinement: 0.84,
            creep: 0.14,
            density_range: 2.75,
            following: 0.86,
            oncoming: 0.3,
            giving_way: 0.5,
            wedging: 0.22,
            standing_gap: 0.42,
            time_gap: 0.1,
            in_the_way: 0.11,
            steering_lag: 0.18,
            acceleration_lag: 0.38,
        }
    }
}
