//! The host has the navigation mesh and does the moving. Passerby says where each person wants to go.

use passerby::{Settings, Setup};

const SCENE: &str = "
level = [{ name = 'hall', plan = 'hall.wkt' }]
place = [{ name = 'out', kind = 'exit', area = 'POLYGON ((16 18, 20 18, 20 20, 16 20, 16 18))' }]
crowd = [{ name = 'visitors', count = 20, goal = 'out' }]
";
const VERTICES: [[f64; 2]; 6] = [[0.3, 0.3], [19.7, 0.3], [19.7, 19.7], [16.3, 19.7], [16.3, 3.7], [0.3, 3.7]];
const TRIANGLES: [[u32; 3]; 4] = [[0, 1, 4], [0, 4, 5], [1, 2, 4], [2, 3, 4]];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut setup = Setup::from_text(SCENE);
    setup.triangles("hall.wkt", &VERTICES, &TRIANGLES, 0.3)?;
    let mut hall = setup.start(Settings::default())?;
    hall.set_minds_only(true);

    while !hall.is_over() {
        hall.step();
        let (people, mut positions) = (hall.people().person.clone(), hall.people().position.clone());
        // A game would hand these, or the targets, to its own character controller.
        for ([x, y, _], velocity) in positions.iter_mut().zip(&hall.wishes().velocity) {
            (*x, *y) = (*x + 0.1 * f64::from(velocity[0]), *y + 0.1 * f64::from(velocity[1]));
        }
        hall.place(&people, &positions, None)?;
    }
    println!("{} people left in {:.1} s.", hall.summary().arrived, hall.time());
    Ok(())
}
