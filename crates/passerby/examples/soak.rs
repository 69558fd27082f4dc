//! A simulated day in the station with a million arrivals: `soak [HOURS]`. Memory must stay flat, nobody may be stuck,
//! and no place may be left reserved. It reads its memory from Linux's `/proc`.

use std::error::Error;

use passerby::{Settings, Setup};

const ARRIVALS_A_DAY: f64 = 1e6;
/// Seconds for the last to catch their trains.
const CLEARING: f64 = 1800.0;
/// The most that memory may grow after the first hour.
const GROWTH: f64 = 1.1;

fn resident_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?.trim().strip_suffix(" kB")?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

fn main() -> Result<(), Box<dyn Error>> {
    let hours: u32 = std::env::args().nth(1).map_or(Ok(24), |hours| hours.parse())?;
    let (seconds, mut setup) = (3600.0 * f64::from(hours), Setup::open("station")?);
    for (crowd, share) in [("departing", 0.6), ("arriving", 0.4)] {
        setup.set(&format!("crowd.{crowd}.count={}", (share * ARRIVALS_A_DAY * seconds / 86_400.0).round()))?;
        setup.set(&format!("crowd.{crowd}.entry_time={{ min = 0, max = {seconds} }}"))?;
    }
    setup.set("event.faint.again_after=1800")?;
    let mut station = setup.start(Settings { explains: false, ..Settings::default() })?;

    let mut megabytes = Vec::new();
    println!("hour  entered  present  stuck  MB");
    for hour in 1..=hours {
        (0..36_000).for_each(|_| station.step());
        let (summary, resident) = (station.summary(), resident_megabytes().ok_or("cannot read the memory in use")?);
        println!("{hour:4} {:8} {:8} {:6} {resident:4.0}", summary.people, summary.remaining, summary.stuck.len());
        megabytes.push(resident);
    }
    while station.time() < seconds + CLEARING {
        station.step();
    }

    let summary = station.summary();
    let is_absent = |&person: &u32| !station.world().is_present(person);
    let reserved = station.objects().flat_map(|object| object.users).filter(is_absent).count();
    let (stuck, growth) = (summary.stuck.len(), megabytes.iter().fold(1.0, |most, now| (now / megabytes[0]).max(most)));
    let cleared = summary.cleared_s.map_or("never".into(), |time| format!("at {time} s"));
    println!(
        "Cleared {cleared}, with {stuck} stuck, {reserved} places left reserved, and {growth:.2} times the memory."
    );
    summary.stuck.iter().take(10).for_each(|stuck| println!("{stuck:?}"));
    let holds = summary.cleared_s.is_some() && stuck == 0 && reserved == 0 && growth <= GROWTH;
    holds.then_some(()).ok_or_else(|| "the soak has failed".into())
}
