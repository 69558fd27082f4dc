//! A battle in play.

use glam::{Vec2, vec2};

use super::commanders::centre;
use super::field::{ATTACKERS, Battle, Deed, FULL_HEALTH, SIZE, TARGETS};
use super::troops::{REPLACED, TRADES, trade};
use passerby_report::canvas::{BLUE, Canvas, FAINT, GREEN, GREY, INK, PURPLE, RED, YELLOW};

const TRADE_COLOURS: [&str; 3] = [BLUE, RED, GREEN];
/// In metres.
const CLOSE_UP: Vec2 = vec2(30.0, 17.5);
const WIDTH: f32 = 480.0;

/// The way of the attackers' centre under each commander.
pub fn routes(routes: &[(&str, Vec<Battle>)]) -> Canvas {
    let (scale, colours) = (WIDTH / SIZE.x, [RED, BLUE, YELLOW]);
    let mut legend: Vec<_> = routes.iter().map(|(name, _)| *name).zip(colours).collect();
    legend.push(("skeletons at first", GREY));
    let mut canvas = Canvas::field(SIZE * scale, &legend);
    routes[0].1[0].skeletons().for_each(|unit| canvas.disc(unit.position * scale, 3.0, GREY));
    for (((_, moments), colour), width) in routes.iter().zip(colours).zip([5.0, 2.0, 2.0]) {
        let alive = moments.iter().filter(|battle| battle.attackers().next().is_some());
        canvas.line(alive.step_by(2).map(|battle| centre(battle) * scale), width, colour);
    }
    TARGETS.into_iter().for_each(|target| canvas.flag(target * scale, GREEN));
    canvas
}

/// The fight, with ensemble troops. Lines are blows, fireballs and healing, in the colour of their trade.
pub fn close_up(battle: &Battle) -> Canvas {
    let scale = WIDTH / CLOSE_UP.x;
    let mut legend: Vec<_> = TRADES.iter().map(|(name, _)| *name).zip(TRADE_COLOURS).collect();
    legend.extend([("ensemble", PURPLE), ("skeleton", GREY)]);
    let mut canvas = Canvas::field(CLOSE_UP * scale, &legend);
    let place = |at: Vec2| (at - centre(battle) + CLOSE_UP / 2.0) * scale;
    let shown =
        || battle.units.iter().filter(|it| (it.position - centre(battle)).abs().cmplt(CLOSE_UP / 2.0 - 0.5).all());
    for unit in shown() {
        let (other, colour) = match unit.deed {
            Deed::Strike(other) => (other, if other < ATTACKERS { GREY } else { BLUE }),
            Deed::Shoot(other) => (other, RED),
            Deed::Heal(other) => (other, GREEN),
            Deed::Wait | Deed::Go(_) => continue,
        };
        canvas.line([unit.position, battle.units[other].position].map(place), 1.5, colour);
    }
    for unit in shown() {
        let at = place(unit.position);
        let colour =
            if REPLACED.contains(&unit.number) { PURPLE } else { *TRADE_COLOURS.get(trade(unit)).unwrap_or(&GREY) };
        if unit.health <= 0.0 {
            canvas.cross(at, 4.0, colour);
            continue;
        }
        canvas.disc(at, 6.5, colour);
        canvas.rectangle(at - vec2(8.0, 12.0), vec2(16.0, 3.0), FAINT);
        canvas.rectangle(at - vec2(8.0, 12.0), vec2(16.0 * unit.health / FULL_HEALTH, 3.0), INK);
    }
    canvas
}
