//! A topicline layout in Zig 0.15. It draws the default line, with one change for you to build on.
//!
//!     zig build-exe main.zig -target wasm32-wasi -O ReleaseSmall -femit-bin=layout.wasm
//!     topicline formatter test

const std = @import("std");

fn format(request: Request) Response {
    for (request.rows) |row| {
        for (row.segments) |segment| {
            // YOUR CHANGE: errors are bold.
            if (segment.level == .@"error") {
                for (segment.spans) |*span| span.bold = true;
            }
        }
    }
    return .{ .rows = request.rows };
}

pub fn main() !void {
    // Nothing is freed: the module runs once.
    const allocator = std.heap.wasm_allocator;
    const input = try std.fs.File.stdin().readToEndAlloc(allocator, 32 << 20);
    const request = try std.json.parseFromSliceLeaky(Request, allocator, input, .{ .ignore_unknown_fields = true });
    try std.fs.File.stdout().writeAll(try std.json.Stringify.valueAlloc(allocator, format(request), .{}));
}

/// What a formatter reads on stdin. topicline's docs/abi.md has every field.
const Request = struct {
    now: i64,
    columns: u32,
    /// The default line.
    rows: []Row = &.{},
    topics: []Topic,
    windows: []Window = &.{},
};

/// What a formatter writes on stdout.
const Response = struct { rows: []Row };

const Level = enum { info, ok, warn, @"error" };
const Text = []const u8;

const Topic = struct {
    topic: Text,
    value: Text,
    /// The value, cut to its size.
    text: Text,
    level: Level,
    age: i64,
    stale: bool,
    pinned: bool,
    overdue: bool = false,
    label: Text = "",
    note: Text = "",
    url: Text = "",
};

/// An agent's window. It needs a person if it has a sign.
const Window = struct {
    label: Text,
    state: Text,
    reason: Text,
    sign: Text,
    said: Text,
    age: i64,
    seen: bool,
    own: bool,
};

const Row = struct {
    segments: []Segment,
    separator: []Span = &.{},
    divider: []Span = &.{},
    end: []Span = &.{},
    omitted_level: Text = "",
    omitted: u32 = 0,
};

/// A segment is kept or dropped whole, the lowest priority first.
const Segment = struct {
    name: Text = "",
    /// A topic's place in topics, or -1.
    index: i32 = -1,
    level: Level = .info,
    priority: f64 = 0,
    minor: bool = false,
    spans: []Span,
    short: []Span = &.{},
    cut: Text = "",
    whole: Text = "",
    more: Text = "",
};

const Span = struct {
    text: Text,
    fg: Text = "",
    bg: Text = "",
    url: Text = "",
    bold: bool = false,
    dim: bool = false,
    fill: bool = false,
};
