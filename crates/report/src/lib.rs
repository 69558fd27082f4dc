//! What sweeps and studies report with: means with intervals, shapes as SVG, and a page that needs no other file.

pub mod canvas;
pub mod html;
pub mod statistics;
