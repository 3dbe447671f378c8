//! Loads some signals of a waveform with wellen, and does nothing with them.
//!
//! usage: wellen-load WAVE LIST, where LIST has one full signal name on each line
use std::collections::HashSet;
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let list = std::fs::read_to_string(&arguments[2])?;
    let names: HashSet<&str> = list.lines().collect();
    let leaves: HashSet<&str> = names.iter().filter_map(|n| n.rsplit('.').next()).collect();

    // Given a path and not a stream, wellen reads on all its threads.
    let mut wave = wellen::simple::read(&arguments[1])?;
    let hierarchy = wave.hierarchy();
    let signals: Vec<_> = hierarchy
        .all_vars()
        .map(|var| &hierarchy[var])
        .filter(|var| leaves.contains(var.name(hierarchy)))
        .filter(|var| names.contains(var.full_name(hierarchy).as_str()))
        .map(|var| var.signal_ref())
        .collect();
    if signals.len() < names.len() {
        return Err(format!("found {} of {} signals", signals.len(), names.len()).into());
    }
    wave.load_signals_multi_threaded(&signals);
    Ok(())
}
