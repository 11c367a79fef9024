//! The request and the response. topicline's docs/abi.md has every field: add one here to use it.

use crate::object;

object! {
    /// What a formatter reads on stdin. `rows` are the default line.
    Request { now: f64, columns: f64, rows: Vec<Row>, topics: Vec<Topic>, windows: Vec<Window> }

    /// What a formatter writes on stdout.
    Response { rows: Vec<Row> }

    /// `text` is `value`, cut to the topic's size.
    Topic {
        topic: String, value: String, text: String, level: String, age: f64,
        stale: bool, pinned: bool, overdue: bool, label: String, note: String, url: String
    }

    /// An agent's window. It needs a person if it has a sign.
    Window { label: String, state: String, reason: String, sign: String, said: String, age: f64, seen: bool, own: bool }

    /// One line of the terminal.
    Row { segments: Vec<Segment>, separator: Vec<Span>, divider: Vec<Span>, end: Vec<Span>, omitted: f64, omitted_level: String }

    /// It is kept or dropped whole, the lowest priority first. `index` is a topic's place in `topics`, or -1.
    Segment {
        name: String, index: f64, level: String, priority: f64, minor: bool,
        spans: Vec<Span>, short: Vec<Span>, cut: String, whole: String, more: String
    }

    /// Text in one style.
    Span { text: String, fg: String, bg: String, url: String, bold: bool, dim: bool, fill: bool }
}
