# A topicline layout. It draws the default line, with one change for you to build on.
#
#   topicline formatter test               compares its lines with those in fixtures/
#   topicline formatter check layout.star  tries it on awkward samples, and shows print()
#
# frame.rows    The default line: rows with .segments, .separator and .end.
# a segment     .name ("topic", "model", …), .level, .text, .spans, .short, .priority,
#               and .index, a topic's place in frame.topics.
# a span        A dict with "text", and any of "fg", "bg", "bold", "dim" and "url".
# frame.topics  Each has .topic, .value, .text, .level, .age, .label, .note and more.
# frame.colors  The theme's style for each key of [colors], as in a span.

def dress(frame, part):
    # YOUR CHANGE: errors are bold.
    if part.level == "error":
        return replace(part, spans = [dict(span, bold = True) for span in part.spans])
    return part

def format(frame):
    return {"rows": [replace(row, segments = [dress(frame, part) for part in row.segments]) for row in frame.rows]}
