//! The page, and data packed into it.
//!
//! Data goes in deflated and as base64, so no text of a user's is ever read as HTML.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Serialize;

use crate::figures::Figures;

const BUILT: &str = include_str!(concat!(env!("OUT_DIR"), "/page.html"));
const DATA_MARKER: &str = "<!--data-->";
/// In the page's content security policy. A replay keeps it, and so can reach nothing.
const NO_CONNECTIONS: &str = "connect-src 'none'";

/// The page with its figures, before and after the place for a run's data.
static PAGE: LazyLock<(String, &str)> = LazyLock::new(|| {
    let (before, after) = BUILT.split_once(DATA_MARKER).expect("the page has a place for its data");
    let mut before = before.to_owned();
    add_part(&mut before, "figures", &deflate(&json(&Figures::bake())));
    (before, after)
});

pub(crate) fn deflate(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 4)
}

pub(crate) fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("the page's data has only text keys")
}

fn add_part(html: &mut String, id: &str, bytes: &[u8]) {
    *html += &format!("<script type=\"text/plain\" id=\"data-{id}\">");
    STANDARD.encode_string(bytes, html);
    *html += "</script>\n";
}

/// With no run in it.
pub(crate) fn bare_bytes() -> usize {
    PAGE.0.len() + PAGE.1.len()
}

pub(crate) fn with(parts: &[(&str, &Vec<u8>)]) -> String {
    let mut html = PAGE.0.clone();
    parts.iter().for_each(|(id, bytes)| add_part(&mut html, id, bytes));
    html + PAGE.1
}

/// The page with no run in it, which then asks the server that it came from.
pub fn studio_page() -> String {
    with(&[]).replacen(NO_CONNECTIONS, "connect-src 'self'", 1)
}
