# A compact line: errors and warnings come first, and stale topics are only counted.

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}
URGENCY = {"error": 2, "warn": 1}

def urgency(topic):
    return 3 if topic.pinned else URGENCY.get(topic.level, 0)

def segment(t):
    text = (t.label and t.label + ": ") + t.text + (t.note and " (%s)" % t.note)
    shared = t.channel and not t.pinned
    return {"priority": urgency(t) - (4 if shared else 0), "spans": [{"text": text, "fg": COLORS.get(t.level, ""), "url": t.url}]}

def compact(topics):
    shown = [t for t in topics if not t.stale or urgency(t)]
    segments = [segment(t) for t in sorted(shown, key = lambda t: -urgency(t))]
    if len(shown) < len(topics):
        segments.append({"text": "%d stale" % (len(topics) - len(shown)), "dim": True})
    return segments

def row(frame, parts):
    """Draws a row of the user's line, with its topics together at the place of the first."""
    topics = [frame.topics[p.index] for p in parts if p.name == "topic"]
    first = ([p.name for p in parts] + ["topic"]).index("topic")
    return parts[:first] + compact(topics) + [p for p in parts[first:] if p.name != "topic"]

def format(frame):
    rows = [row(frame, parts) for parts in frame.line] or [compact(frame.topics)]
    return {"rows": [{"separator": {"text": " · ", "dim": True}, "segments": r} for r in rows]}
