# A compact line: errors and warnings come first, and stale topics are only counted.

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}
URGENCY = {"error": 2, "warn": 1}

def urgency(topic):
    return 3 if topic.pinned else URGENCY.get(topic.level, 0)

def format(frame):
    shown = [t for t in frame.topics if not t.stale or urgency(t)]
    segments = [
        {"priority": urgency(t), "spans": [{"text": t.text, "fg": COLORS.get(t.level, "")}]}
        for t in sorted(shown, key = lambda t: -urgency(t))
    ]
    stale = len(frame.topics) - len(shown)
    if stale:
        segments.append({"text": "%d stale" % stale, "dim": True})
    return {"rows": [{"separator": {"text": " · ", "dim": True}, "segments": segments}]}
