# A two-row dashboard. The first row has the model, its context use and most
# topics; the second has the sprints (pm-*). A value with n/m in it gets a bar.
#
#   [formatter]
#   script = "dashboard.star"
#   host_fields = ["model.display_name", "context_window.used_percentage"]
#   options = { bar_width = 6 }

COLORS = {"ok": "green", "warn": "yellow", "error": "red"}
PRIORITY = {"error": 3, "warn": 2}
SEPARATOR = {"text": " │ ", "dim": True}

def bar(frame, done, total, color):
    width = frame.options.get("bar_width", 6)
    full = min(done, total) * width // total
    return [{"text": "█" * full, "fg": color}, {"text": "░" * (width - full), "dim": True}]

def is_count(text):
    return text != "" and text.strip("0123456789") == ""

def fraction(value):
    """Returns the first n/m among the words of value, or None."""
    for word in value.split():
        done, _, total = word.partition("/")
        if is_count(done) and is_count(total) and int(total) > 0:
            return int(done), int(total)
    return None

def topic_segment(frame, topic):
    color = COLORS.get(topic.level, "")
    spans = [{"text": topic.text, "fg": color, "dim": topic.stale}]
    progress = fraction(topic.value)
    if progress and "█" not in topic.value and "░" not in topic.value:
        spans += [" "] + bar(frame, progress[0], progress[1], color or "cyan")
    return {"priority": 4 if topic.pinned else PRIORITY.get(topic.level, 0), "spans": spans}

def host_segments(frame):
    spans = []
    model = frame.host.get("model.display_name")
    if model:
        spans.append({"text": model, "bold": True})
    used = frame.host.get("context_window.used_percentage")
    if type(used) in ("int", "float"):
        color = "red" if used >= 90 else "yellow" if used >= 70 else "green"
        spans += [" " if spans else "context "] + bar(frame, int(used), 100, color) + [" %d%%" % int(used)]
    return [{"priority": 1, "spans": spans}]

def format(frame):
    first, sprints = host_segments(frame), []
    for topic in frame.topics:
        row = sprints if topic.topic.startswith("pm-") else first
        row.append(topic_segment(frame, topic))
    if sprints:
        sprints.insert(0, {"priority": -1, "spans": [{"text": "sprints", "fg": "magenta"}]})
    return {"rows": [{"separator": SEPARATOR, "segments": row} for row in (first, sprints)]}
