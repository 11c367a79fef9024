//! A topicline layout. It draws the default line, with one change for you to build on.
//!
//!     sh build.sh
//!     topicline formatter test

mod abi;
mod json;

use abi::{Request, Response};
use json::Json;
use std::io::{Read, Write};

fn format(request: Request) -> Response {
    let mut rows = request.rows;
    for segment in rows.iter_mut().flat_map(|row| &mut row.segments) {
        // YOUR CHANGE: errors are bold.
        if segment.level == "error" {
            segment.spans.iter_mut().for_each(|span| span.bold = true);
        }
    }
    Response { rows }
}

fn main() -> std::io::Result<()> {
    let mut input = String::new();
    std::io::stdin().read_to_string(&mut input)?;
    let mut output = String::new();
    format(Request::read(&mut json::Reader::new(&input))).write(&mut output);
    std::io::stdout().write_all(output.as_bytes())
}
