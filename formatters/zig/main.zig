//! A whole formatter in Zig 0.15, with no SDK: it draws each topic as [text].
//!
//!     zig build-exe main.zig -target wasm32-wasi -O ReleaseSmall -femit-bin=zig.wasm

const std = @import("std");

const Level = enum { info, ok, warn, @"error" };
const Request = struct { topics: []const struct { text: []const u8, level: Level, stale: bool } };
const Span = struct { text: []const u8, fg: []const u8 = "", dim: bool = false };
const Segment = struct { priority: u8, spans: [3]Span };

pub fn main() !void {
    // Nothing is freed: the module runs once.
    const allocator = std.heap.wasm_allocator;
    const input = try std.fs.File.stdin().readToEndAlloc(allocator, 32 << 20);
    const request = try std.json.parseFromSliceLeaky(Request, allocator, input, .{ .ignore_unknown_fields = true });

    const segments = try allocator.alloc(Segment, request.topics.len);
    for (request.topics, segments) |topic, *segment| {
        const color: []const u8, const priority: u8 = switch (topic.level) {
            .info => .{ "", 0 },
            .ok => .{ "green", 0 },
            .warn => .{ "yellow", 1 },
            .@"error" => .{ "red", 2 },
        };
        segment.* = .{ .priority = priority, .spans = .{
            .{ .text = "[", .dim = true },
            .{ .text = topic.text, .fg = color, .dim = topic.stale },
            .{ .text = "]", .dim = true },
        } };
    }
    const response = .{ .rows = .{.{ .separator = [_]Span{.{ .text = " " }}, .segments = segments }} };
    try std.fs.File.stdout().writeAll(try std.json.Stringify.valueAlloc(allocator, response, .{}));
}
