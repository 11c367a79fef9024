# A compact line: errors and warnings come first, and stale topics are only counted.

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}
URGENCY = {"error": 2, "warn": 1}

def urgency(topic):
    return 3 if topic.pinned else URGENCY.get(topic.level, 0)

def segment(frame, t):
    text = (t.label and t.label + ": ") + t.text + (t.note and " (%s)" % t.note)
    shared = t.channel and not t.pinned
    style = frame.colors.get(t.level, {"fg": COLORS.get(t.level, "")})
    return {"priority": urgency(t) - (4 if shared else 0), "level": t.level, "spans": [dict(style, text = text, url = t.url)]}

def quiet(frame, key, text):
    return dict(frame.colors.get(key, {"dim": True}), text = text)

def compact(frame, topics):
    shown = [t for t in topics if not t.stale or urgency(t)]
    segments = [segment(frame, t) for t in sorted(shown, key = lambda t: -urgency(t))]
    if len(shown) < len(topics):
        segments.append(quiet(frame, "stale", "%d stale" % (len(topics) - len(shown))))
    return segments

def row(frame, parts):
    """Draws a row of the user's line, with its topics together at the place of the first."""
    topics = [frame.topics[p.index] for p in parts if p.name == "topic"]
    first = ([p.name for p in parts] + ["topic"]).index("topic")
    return parts[:first] + compact(frame, topics) + [p for p in parts[first:] if p.name != "topic"]

def format(frame):
    rows = [row(frame, parts) for parts in frame.line] or [compact(frame, frame.topics)]
    return {"rows": [{"separator": quiet(frame, "separator", " · "), "segments": r} for r in rows]}
